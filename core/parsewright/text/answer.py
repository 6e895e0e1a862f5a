"""A reply with its reasoning set aside."""

from functools import cached_property
from typing import ClassVar, Protocol

from parsewright.errors import OutputParserException, TruncatedReplyError, cut_by_provider, excerpt
from parsewright.explanation import Explanation
from parsewright.limits import MAX_REPLY_LENGTH, reply_too_long
from parsewright.reply import Ending
from parsewright.text.frames import unframed
from parsewright.text.markers import has_marker
from parsewright.text.reasoning import AsksFor, answer_spans, asks_for_none
from parsewright.text.retractions import asks_for_input
from parsewright.text.words import REFUSAL


class _Parser(Protocol):
    _keeps_reasoning: ClassVar[bool]

    def asks_for_tag(self, name: str) -> bool: ...


class Answer:
    """What a parser reads. `text[i]` stands at `reply[start + i]`."""

    def __init__(self, reply: str, parser: _Parser | None = None, explaining: bool = False) -> None:
        """For a parser, the size limit is checked and reasoning is set aside."""
        self.reply = self.text = reply
        self.start = 0
        self.ending: Ending = getattr(reply, "ending", "unknown")
        self.explaining = explaining
        """Whether every mend is wanted, with its place. Otherwise one may stand for all."""
        if parser is None:
            return
        if len(reply) > MAX_REPLY_LENGTH:
            raise reply_too_long()
        if has_marker(reply) and not parser._keeps_reasoning:
            try:
                self.set_reasoning_aside(parser.asks_for_tag)
            except OutputParserException as error:
                error.within(reply)
                raise

    def placed[T](self, found: Explanation[T]) -> Explanation[T]:
        """Move offsets that count from the start of `text` to where they are in the reply."""
        found.shift(self.start)
        found.mends = sorted(found.mends, key=lambda mend: mend.offset)
        return found

    def set_reasoning_aside(self, asks_for: AsksFor = asks_for_none) -> None:
        reply = self.reply
        spans = answer_spans(reply, asks_for)
        if len(spans) > 1:
            spans = [span for span in spans if reply[span[0] : span[1]].strip()] or spans[-1:]
        self.start = position = spans[0][0]
        pieces = []
        for start, end in spans:
            # Reasoning in the middle turns into line breaks, so that offsets still hold.
            pieces += ["\n" * (start - position), reply[start:end]]
            position = end
        self.text = "".join(pieces)

    def unframed(self, *, anywhere: bool = False) -> Answer:
        """Without a tag or quotes around its lines. `anywhere` lets any text precede the tag."""
        if (text := unframed(self.text, anywhere=anywhere)) is None:
            return self
        inner = Answer(text, explaining=self.explaining)
        is_closed = self.ending == "unknown" and not text[len(self.text.rstrip()) - 1].strip()
        inner.ending = "stopped" if is_closed else self.ending
        return inner

    @cached_property
    def asks_for_input(self) -> bool:
        return asks_for_input(self.text)

    @cached_property
    def is_refusal(self) -> bool:
        """Whether the text opens as a refusal or an apology does."""
        return REFUSAL.match(self.text[:300]) is not None

    def require_ending(self) -> None:
        """Raise if the provider cut the reply off. For an answer whose syntax cannot tell."""
        if self.ending == "cut":
            raise cut_by_provider(self.text)

    def lacks(self, expected: str) -> OutputParserException:
        """The error for a reply that holds no answer."""
        text = self.text.strip()
        found = excerpt(text) if text else "an empty reply"
        if self.is_refusal:
            found = f"a refusal: {found}"
        reason, offset = f"expected {expected}, found {found}", self.text.find(text)
        if self.ending == "cut":
            return TruncatedReplyError(f"the reply was cut off: {reason}", offset=offset)
        return OutputParserException(reason, offset=offset)
