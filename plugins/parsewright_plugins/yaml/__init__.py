"""YAML replies, as a typed value."""

from typing import Any, ClassVar, TypeVar

from parsewright import Explanation, hookimpl
from parsewright.text import Answer
from parsewright_plugins.schema import TypedParser
from parsewright_plugins.schema.instructions import instructions
from parsewright_plugins.yaml.find import YamlFinder

T = TypeVar("T")


class YamlOutputParser(TypedParser[T]):
    """YAML as an instance of a pydantic model. Each scalar is read by its field's type."""

    _type: ClassVar[str] = "yaml"
    _needs_type: ClassVar[bool] = True

    def read(self, answer: Answer) -> Explanation[T]:
        assert self.fitter is not None
        return self.fitter.choose(
            answer, YamlFinder(answer, self.fitter.shape).candidates(), "YAML"
        )

    def get_format_instructions(self) -> str:
        return instructions(self.described or {}, self.language, "yaml")


@hookimpl
def parsewright_parsers() -> list[type[YamlOutputParser[Any]]]:
    return [YamlOutputParser]
