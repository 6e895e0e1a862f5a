"""Contract tests that any parser should pass. They need pytest only to be collected."""

import asyncio
import json
import pickle
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import Any, ClassVar

from parsewright.base import BaseOutputParser, declared_type, origin_of
from parsewright.errors import ModelRefusalError, OutputParserException
from parsewright.explanation import Explanation
from parsewright.manager import entry_points
from parsewright.registry import parser_class
from parsewright.reply import Ending, Reply
from parsewright.spec import load
from parsewright.text import is_same

__all__ = ["ParserContract"]

_ODD_REPLIES = (
    *("", " \n", "\ufeff", "\x00", "\ud800", "你好。", "<think>", "</think>", "```\n```"),
    *(mark * 2000 for mark in "{[<(\"'`|,:-*\\\n9"),
)


class ParserContract:
    """Subclass it under a name that begins with `Test`, and set the first three attributes."""

    parser: BaseOutputParser[Any]
    examples: Sequence[tuple[str, Any]]
    """Replies, each with the value that it holds."""
    bad_replies: Sequence[str] = ()
    """Replies that must raise `OutputParserException`."""
    context: Mapping[str, Any] = MappingProxyType({})
    """What `load()` needs, such as `models` or `llm`."""
    packaged = True
    """False for a parser that is passed to `register()`, and so has no entry point."""

    def test_examples_give_their_values(self) -> None:
        assert self.examples, "give at least one example"
        for reply, value in self.examples:
            _expect(self.parser.parse(reply), value, f"parse({reply!r})")

    def test_bad_replies_raise(self) -> None:
        for reply in self.bad_replies:
            try:
                value = self.parser.parse(reply)
            except OutputParserException as error:
                _expect(str(pickle.loads(pickle.dumps(error))), str(error), "a pickled error")
            else:
                raise AssertionError(f"parse({reply!r}) gave {value!r}; expected an error")

    def test_no_other_error_escapes(self) -> None:
        prefixes = [reply[:end] for reply, _ in self.examples for end in range(len(reply))]
        for reply in (*_ODD_REPLIES, *prefixes):
            try:
                with suppress(OutputParserException):
                    self.parser.parse(reply)
            except Exception as error:
                reason = f"parse({reply[:200]!r}) raised {error!r}, not OutputParserException"
                raise AssertionError(reason) from error

    def test_spec_round_trip(self) -> None:
        spec = self.parser.dict()
        # A database may hand the keys back in another order.
        for sort_keys in (False, True):
            loaded = load(json.dumps(spec, sort_keys=sort_keys), **self.context)
            self._expect_twin(loaded, "the loaded parser")

    def test_pickling(self) -> None:
        # Parsing first fills any cache, which must not spoil the pickle.
        _outcome(self.parser.parse, self.examples[0][0])
        self._expect_twin(pickle.loads(pickle.dumps(self.parser)), "the unpickled parser")

    def test_every_way_in_agrees_with_parse(self) -> None:
        parser = self.parser
        self._expect_as_parse(lambda reply: asyncio.run(parser.aparse(reply)), "aparse")
        self._expect_as_parse(lambda reply: parser.explain(reply).value, "explain")
        self._expect_as_parse(lambda reply: parser.parse_noting_mends(reply)[0], "a batch")
        self._expect_as_parse(lambda reply: parser({"content": reply}), "a message")

    def test_a_providers_refusal_raises(self) -> None:
        with suppress(ModelRefusalError):
            value = self.parser({"role": "assistant", "content": None, "refusal": "No."})
            raise AssertionError(f"a refusal gave {value!r}; expected ModelRefusalError")

    def test_explanations_point_into_the_reply(self) -> None:
        for reply, _ in self.examples:
            explanation = self.parser.explain(reply)
            start, end = explanation.span
            assert 0 <= start <= end <= len(reply), f"{explanation.span} is no span of {reply!r}"
            for mend in explanation.mends:
                assert 0 <= mend.offset <= len(reply), f"{mend} lies outside {reply!r}"
            mended = self.parser.parse_noting_mends(reply)[1]
            assert explanation.mends or not mended, f"explain names no mend for {reply!r}"

    def test_errors_point_into_the_reply(self) -> None:
        for reply in self.bad_replies:
            if (error := _error_of(self.parser.offline(), reply)) and error.offset is not None:
                _expect(error.llm_output, reply, "an error's llm_output")
                assert 0 <= error.offset <= len(reply), f"{error!r} lies outside {reply!r}"

    def test_a_childs_error_keeps_its_place(self) -> None:
        for reply, _ in self.examples:
            watched = self.parser.offline().map_children(lambda child: _Failing(child=child))
            if (error := _error_of(watched, reply)) and error.observation:
                _expect(error.llm_output, reply, "the llm_output of a child's error")
                rest = reply[error.offset or 0 :]
                assert rest.startswith(error.observation), f"a child's error points at {rest!r}"

    def test_a_child_learns_how_the_reply_ended(self) -> None:
        ending: Ending
        for text, _ in self.examples:
            for ending in ("stopped", "cut"):
                reply = Reply(text)
                reply.ending = ending
                for _, seen in self._calls_to_children(lambda parser: parser(reply)):  # noqa: B023
                    if seen.strip() and text.endswith(seen) and text.count(seen) == 1:
                        _expect(getattr(seen, "ending", None), ending, "the last child's ending")

    def test_aparse_awaits_each_child(self) -> None:
        for reply, _ in self.examples:
            calls = self._calls_to_children(lambda parser: asyncio.run(parser.aparse(reply)))  # noqa: B023
            assert all(name == "aparse" for name, _ in calls), "aparse called a child's parse"

    def test_streaming_agrees_with_parse(self) -> None:
        self._expect_as_parse(lambda reply: self._stream([reply]), "a stream of one chunk")
        self._expect_as_parse(self._stream, "a stream of single characters")
        self._expect_as_parse(lambda reply: asyncio.run(self._astream(reply)), "aparse_stream")

    def test_snapshots_never_change(self) -> None:
        for reply, _ in self.examples:
            seen = [(each, repr(each)) for each in self.parser.parse_stream(iter(reply))]
            for snapshot, as_yielded in seen:
                _expect(repr(snapshot), as_yielded, "a snapshot, at the end of the stream,")

    def test_format_instructions_are_stable(self) -> None:
        _expect(_instructions(self.parser), _instructions(self.parser), "a second call")

    def test_type_selects_the_class(self) -> None:
        cls = origin_of(type(self.parser))
        for key in (declared_type(self.parser), *vars(cls).get("_aliases", ())):
            if self.packaged:
                assert any(point.name == key for point in entry_points("parsers")), (
                    f"no installed package has the entry point {key!r} in parsewright.parsers; "
                    "add one to pyproject.toml and install the package again"
                )
            _expect(parser_class(key), cls, f"the _type {key!r}")

    def _calls_to_children(self, read: Callable[[Any], Any]) -> list[tuple[str, str]]:
        calls: list[tuple[str, str]] = []
        with suppress(OutputParserException):
            read(self.parser.map_children(lambda child: _Watched(child=child, note=calls.append)))
        return calls

    def _expect_twin(self, twin: BaseOutputParser[Any], name: str) -> None:
        _expect(twin.dict(), self.parser.dict(), f"dict() of {name}")
        _expect(_instructions(twin), _instructions(self.parser), f"the instructions of {name}")
        self._expect_as_parse(twin.parse, name)

    def _expect_as_parse(self, read: Callable[[str], Any], name: str) -> None:
        for reply in (*(reply for reply, _ in self.examples), *self.bad_replies):
            expected = _outcome(self.parser.parse, reply)
            _expect(_outcome(read, reply), expected, f"for {reply!r}, {name}")

    def _stream(self, chunks: Iterable[str]) -> Any:
        return deque(self.parser.parse_stream(iter(chunks)), maxlen=1).pop()

    async def _astream(self, reply: str) -> Any:
        async def chunks() -> AsyncIterator[str]:
            for start in range(0, len(reply), 3):
                yield reply[start : start + 3]

        return [snapshot async for snapshot in self.parser.aparse_stream(chunks())][-1]


class _Watched(BaseOutputParser[Any]):
    """Stands in for a child, and notes how it is called."""

    _judges_cut_replies: ClassVar[bool] = True

    child: BaseOutputParser[Any]
    note: Callable[[tuple[str, str]], None] = lambda _: None

    def parse(self, text: str) -> Any:
        self.note(("parse", text))
        return self.child(text)

    async def aparse(self, reply: Any, /) -> Any:
        self.note(("aparse", reply))
        return await self.child.aparse(reply)

    def explain(self, reply: Any, prompt: Any = None) -> Explanation[Any]:
        return self.child.explain(reply)

    def get_format_instructions(self) -> str:
        return self.child.get_format_instructions()

    def offline(self) -> BaseOutputParser[Any]:
        return self.child.offline()


class _Failing(_Watched):
    """Stands in for a child, and finds fault with the last line of whatever it is given."""

    def parse(self, text: str) -> Any:
        line = text.rstrip().rpartition("\n")[2]
        raise OutputParserException("a fault", line, text, offset=text.rfind(line))


def _error_of(parser: BaseOutputParser[Any], reply: str) -> OutputParserException | None:
    try:
        parser.parse(reply)
    except OutputParserException as error:
        return error
    return None


def _outcome(read: Callable[[str], Any], reply: str) -> dict[str, Any]:
    try:
        return {"value": read(reply)}
    except OutputParserException as error:
        return {type(error).__name__: str(error)}


def _instructions(parser: BaseOutputParser[Any]) -> str | None:
    try:
        return parser.get_format_instructions()
    except NotImplementedError:
        return None


def _expect(found: Any, expected: Any, what: str) -> None:
    assert is_same(found, expected), f"{what} gave {found!r}; expected {expected!r}"
