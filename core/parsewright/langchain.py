"""parsewright's parsers as real LangChain parsers. It needs the extra `langchain`."""

from parsewright_plugins.integrations.drop_in import *  # noqa: F403
from parsewright_plugins.integrations.drop_in import __all__ as __all__
