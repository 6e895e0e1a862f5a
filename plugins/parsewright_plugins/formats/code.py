"""The one fenced block of code in a reply, as it was written."""

import re
from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from parsewright import AnswerParser, Explanation, TruncatedReplyError, hookimpl
from parsewright.text import Answer, Candidate, Rank, choose, label_rank

_FENCE = re.compile(
    r"(?m)^(?P<before>[^\n`~]*+)(?P<marks>```++|~~~++)[ \t]*+"
    r"(?P<tag>[\w+#.-]*+)(?P<rest>[^\n`]*+)$\n?"
)
_LEADS_IN = re.compile(r"\s*+(?:(?:[-*+]|\d++[.)])\s*+)?|.*[:：]\s*+")
_FAMILIES = [
    "python py python3",
    "javascript js jsx node",
    "typescript ts tsx",
    "bash sh shell zsh",
    "sql postgresql postgres psql mysql sqlite tsql plsql",
    "cpp c++",
    "csharp cs c#",
    *("yaml yml", "markdown md", "go golang", "rust rs", "ruby rb", "kotlin kt"),
]
_USUAL_NAME = {name: family.split()[0] for family in _FAMILIES for name in family.split()}


class CodeOutputParser(AnswerParser[str]):
    """Gives the code between a fence's lines."""

    _type: ClassVar[str] = "code"
    _judges_cut_replies: ClassVar[bool] = True

    syntax: str | None = Field(default=None, pattern=r"^[\w+#.-]+$")
    """The block's language. One with no tag counts only if none has this one."""

    def read(self, answer: Answer) -> Explanation[str]:
        found = list(_blocks(answer))
        if self.syntax is not None:
            own = [each for each in found if each[0] == _usual(self.syntax)]
            found = own or [each for each in found if not each[0]]
        expected = f"a fenced block of {self.syntax or 'code'}"
        return choose(answer, (block for _, block in found), expected)

    def get_format_instructions(self) -> str:
        return self.wording("code", fence=f"```{self.syntax or ''}")


def _blocks(answer: Answer) -> Iterator[tuple[str, Candidate]]:
    text, opener, depth = answer.text, None, 0
    fences = list(_FENCE.finditer(text))
    for fence in fences:
        if opener is None:
            if _LEADS_IN.fullmatch(fence["before"]):
                opener, depth = fence, 0
        elif fence["marks"].startswith(opener["marks"]):
            is_bare = not (fence["tag"] or fence["rest"].strip())
            is_inner = len(fence["before"]) > _margin(opener) + 3
            if fence["before"].strip() or is_inner:
                is_closer = is_bare and fence is fences[-1]
            else:
                # A block may hold whole blocks of its own, as Markdown does.
                depth += -1 if is_bare else 1
                is_closer = depth < 0
            if is_closer:
                yield from _block(text, opener, fence.start("marks"), fence.end("marks"))
                opener = None
    if opener and answer.ending == "stopped" and not depth:
        yield from _block(text, opener, len(text), len(text))
    elif opener:
        reason = "the reply is cut off: a code fence is never closed"
        raise TruncatedReplyError(reason, offset=len(text))


def _block(
    text: str, opener: re.Match[str], stop: int, end: int
) -> Iterator[tuple[str, Candidate]]:
    code = text[opener.end() : stop].replace("\r\n", "\n")
    code = re.sub(rf"(?m)^[ \t]{{0,{_margin(opener)}}}", "", code).rstrip(" \t").removesuffix("\n")
    if code.strip():
        start = opener.start("marks")
        yield (
            _usual(opener["tag"]),
            Candidate(start, end, code, label_rank(text, start, Rank.FENCED)),
        )


def _margin(opener: re.Match[str]) -> int:
    return 0 if opener["before"].rstrip().endswith((":", "：")) else len(opener["before"])


def _usual(tag: str) -> str:
    return _USUAL_NAME.get(tag.lower(), tag.lower())


@hookimpl
def parsewright_parsers() -> list[type[CodeOutputParser]]:
    return [CodeOutputParser]
