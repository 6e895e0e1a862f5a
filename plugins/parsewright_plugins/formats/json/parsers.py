"""JSON as plain data or as a typed value."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, overload

from parsewright import ChunkKind
from parsewright_kit.typed import Fitter, JsonParser, TypedParser


class JsonOutputParser(JsonParser[Any], TypedParser[Any]):
    """Any JSON value, as plain data. With a type, the data is checked against it."""

    _type: ClassVar[str] = "json"
    _aliases: ClassVar[tuple[str, ...]] = ("simple_json_output_parser",)
    _needs_type: ClassVar[bool] = False

    diff: bool = False
    """Whether `as_runnable` streams JSON Patch operations instead of snapshots."""

    @cached_property
    def json_fitter(self) -> Fitter | None:
        target = self.pydantic_object
        return None if target is None else self.fitter_for(target, gives_data=True)

    if TYPE_CHECKING:

        def __init__(self, **options: Any) -> None: ...

    def partial_view(self) -> None:
        return None

    def chunk_kind(self) -> ChunkKind:
        return "patches" if self.diff else "snapshots"

    def get_format_instructions(self) -> str:
        if self.pydantic_object is None:
            return self.wording("json")
        return super().get_format_instructions()


class PydanticOutputParser[T = Any](JsonParser[T], TypedParser[T]):
    """JSON as an instance of a pydantic model, or of any type that pydantic validates."""

    _type: ClassVar[str] = "pydantic"

    if TYPE_CHECKING:

        @overload
        def __init__(self, *, pydantic_object: type[T], **options: Any) -> None: ...
        @overload
        def __init__(self: PydanticOutputParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    @cached_property
    def json_fitter(self) -> Fitter:
        return self.fitter
