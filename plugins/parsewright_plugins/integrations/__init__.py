"""Adapters for other libraries. Each needs the extra of the same name."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f"{feature} needs the {extra!r} extra: pip install 'parsewright[{extra}]' ({error})",
            name=error.name,
        ) from error
