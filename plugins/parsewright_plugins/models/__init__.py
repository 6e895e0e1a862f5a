"""The markers of open models, and of the tags that prompts ask for."""

from parsewright import ModelFamily, hookimpl
from parsewright_plugins.models import reasoning, tool_calls


@hookimpl
def parsewright_models() -> list[ModelFamily]:
    return [*reasoning.FAMILIES, *tool_calls.FAMILIES]
