"""YAML replies, as a typed value."""

from typing import Any, ClassVar, Self, TypeVar

from pydantic import model_validator

from parsewright import Explanation, hookimpl
from parsewright.text import Answer, Candidate, choose
from parsewright_plugins.json_syntax import locator
from parsewright_plugins.schema import TypedParser
from parsewright_plugins.schema.instructions import instructions
from parsewright_plugins.schema.prose import is_scalar, read_scalar
from parsewright_plugins.yaml.find import YamlFinder

T = TypeVar("T")


class YamlOutputParser(TypedParser[T]):
    """YAML as an instance of a pydantic model. Each scalar is read by its field's type."""

    _type: ClassVar[str] = "yaml"

    @model_validator(mode="after")
    def _require_type(self) -> Self:
        return self.require_type()

    def read(self, answer: Answer) -> Explanation[T]:
        fitter = self.fitter
        assert fitter is not None
        finder = YamlFinder(answer, fitter.shape)

        def fit(candidate: Candidate) -> Explanation[Any]:
            locate = finder.locators.get(candidate.start) or locator(answer.text, candidate.start)
            return fitter.fit_candidate(candidate, locate, explaining=answer.explaining)

        if is_scalar(fitter.shape):
            return fit(read_scalar(answer, fitter.shape))
        candidates = fitter.relevant(finder.candidates())
        return choose(answer, candidates, f"{fitter.shape.expected} in YAML", fit)

    def get_format_instructions(self) -> str:
        return instructions(self.described or {}, self.language, "yaml")


@hookimpl
def parsewright_parsers() -> list[type[YamlOutputParser[Any]]]:
    return [YamlOutputParser]
