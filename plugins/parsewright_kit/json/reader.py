"""The one reader of sloppy JSON, for whole replies and for streams.

It is a state machine. Each step consumes a token and returns True, or returns False to
wait for more text.
"""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from parsewright import NOTHING, Mend
from parsewright.errors import (
    AmbiguousReplyError,
    OutputParserException,
    Path,
    TruncatedReplyError,
    excerpt,
)
from parsewright.limits import MAX_DEPTH, nested_too_deeply
from parsewright.text import is_same
from parsewright_kit.json import tokens
from parsewright_kit.json.fast.sound_stretches import SoundStretches
from parsewright_kit.json.strings import KEY, OpenString
from parsewright_kit.json.tokens import CLOSERS, COLONS, COMMAS, OPENERS, QUOTES
from parsewright_kit.offsets import Offsets
from parsewright_kit.scalar import Scalar, plain

# The second branch is a key that has not all arrived.
_PLAIN_KEY = re.compile(r'"(?:([^"\\\n]*+)": ?|[\w -]{0,40}+"?\Z)')
_PLAIN_STRING = re.compile(r'"([^"\\\x00-\x1f]*+)"(?=, ?"|[}\]])').match
_JSON_ATOM = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?|true|false|null|NaN|-?Infinity")
_CONTROL = re.compile(r"[\x00-\x1f]")
_TRIPLE_QUOTE = re.compile(r"""(["'])\1\1(?![ \t]*+[,}\]])""")
_STARTS_GAP = {*re.findall(tokens.SPACE, "".join(map(chr, range(0x3001)))), *"\ufeff/#"}
_MAY_GO_ON = re.compile(r"[ /]*+\Z").match
_OPEN_WORD = re.compile(r"[\w.+-]*+\Z").match
_NAMES = {"}": "object", "]": "array", ")": "tuple", "": "value"}


class JsonReader:
    def __init__(
        self,
        text: str = "",
        start: int = 0,
        *,
        exact: bool = False,
        explaining: bool = False,
        fence: str = "",
    ) -> None:
        """With `exact`, numbers keep their digits. `fence` ends the JSON as a code fence does."""
        self.text = text
        self.position = start
        self.mends: list[Mend] = []
        self.offsets: Offsets | None = {} if explaining else None
        self.is_done = False
        self.root: list[Any] = []
        self.stack: list[tuple[Any, Any, str]] = []
        """The container, key and closer of each level above the innermost."""
        self.top: Any = self.root
        self.key: Any = None
        self.closer = ""
        self.copied = 0
        """The size of the last snapshot's copies."""
        self._exact = exact
        self._fence = fence
        self._is_final = False
        self._has_stopped = False
        self._after_comma = False
        self._has_grown = False
        self._string: OpenString | None = None
        self._stretches: SoundStretches | None = None
        self._step: Callable[[], bool] = self._value

    def read(self, *, has_stopped: bool = False) -> Any:
        """Read one value from text that is all there. `position` ends up just past it."""
        self._is_final, self._has_stopped = True, has_stopped
        if self.offsets is None:
            self._stretches = SoundStretches(self.text, exact=self._exact)
        while self._step():
            pass
        return self.root[0]

    def read_members(self, *, past: int) -> Any:
        """Read an object's members from a key at `position`, until one ends past an offset."""
        self._is_final = True
        self._enter("}")
        members = self.top
        while self._step():
            if self.position > past and self.top is members and self._step == self._separator:
                break
        return members

    def feed(self, text: str) -> bool:
        """Read on, dropping the text that is used up. Return whether the value may have grown."""
        string = self._string
        if string is None:
            self.text = self.text[self.position :] + text
            self.position = 0
        else:
            self.text += text
            if string.takes_all_of(text, len(self.text)):
                return True
        self._has_grown = False
        while self._step():
            pass
        return self._has_grown or self._string is not None

    def snapshot(self) -> Any:
        """The value so far. What is still open is copied, and what is closed is shared."""
        string = self._string
        value = string.so_far(self.text) if string and string.context != KEY else NOTHING
        container, key, closer = self.top, self.key, self.closer
        copied = len(self.text) >> 3
        for outer in reversed(self.stack):
            copied += len(container)
            copy = container.copy()
            if value is NOTHING:
                pass
            elif closer == "}":
                copy[key] = value
            else:
                copy.append(value)
            value = copy
            container, key, closer = outer
        self.copied = copied
        return self.root[0] if self.root else value

    @property
    def in_string(self) -> bool:
        return self._string is not None or self.text.startswith('"', self.position)

    @property
    def path(self) -> Path:
        levels = [*self.stack, (self.top, self.key, self.closer)][1:]
        steps = (key if closer == "}" else len(container) for container, key, closer in levels)
        return tuple(step for step in steps if step is not None)

    def _next(self) -> str:
        """Skip spaces and comments. Return the next character, or "" if there is none yet."""
        text, start = self.text, self.position
        char = text[start : start + 1]
        if char == " ":
            self.position = start = start + 1
            char = text[start : start + 1]
        if char not in _STARTS_GAP:
            return char
        end = tokens.GAP.match(text, start).end()  # type: ignore[union-attr]
        if gap := text[start:end].lstrip(" \t\r\n"):
            if end == len(text) and not self._is_final:
                return ""
            self._mend("comment" if "/" in gap or "#" in gap else "odd space", end - len(gap))
        self.position = end
        return "" if end == len(text) - 1 and text[end] == "/" else text[end : end + 1]

    def _member(self) -> bool:
        """After an opener or a comma: a key, an item or the closer."""
        if not (char := self._next()):
            return self._wait()
        if char in CLOSERS:
            if self._after_comma:
                self._mend("trailing comma")
            return self._close(char)
        if char in COMMAS:
            if self.top and self.closer != "}":
                self._fail("a value")
            self._mend("surplus comma")
            self.position += 1
            return True
        if self._stretches and self._take_stretch(self._stretches):
            return True
        if self.closer != "}":
            return self._value()
        if plain_key := _PLAIN_KEY.match(self.text, self.position):
            if plain_key[1] is not None:
                self.key, self.position, self._step = plain_key[1], plain_key.end(), self._value
                return True
            if not self._is_final:
                return False
        return self._open_string(char, KEY) if char in QUOTES else self._bare_key()

    def _take_stretch(self, stretches: SoundStretches) -> bool:
        stretch = stretches.at(self.position, self.closer, len(self.stack) - 1)
        if stretch is None:
            return False
        members, end = stretch
        if self.closer != "}":
            self.top += members
        elif self.top.keys().isdisjoint(members):
            self.top.update(members)
        else:
            return False
        self.position, self._step = end, self._separator
        return True

    def _bare_key(self) -> bool:
        key = tokens.BARE_KEYS.match(self.text, self.position)
        if key is None:
            self._fail("a key")
        if not self._is_final and self.text[key.end() : key.end() + 2] in ("", " ", '"', "'"):
            return False
        self._mend("bare key")
        self.key, self.position, self._step = key[0].replace("\\_", "_"), key.end(), self._colon
        # The key may have lost only its opening quote.
        self.position += self.text.startswith(('":', "':"), self.position)
        return True

    def _colon(self) -> bool:
        if not (char := self._next()):
            return self._wait()
        if char not in COLONS:
            key, self.key = self.key, None
            self._fail(f"':' after the key {excerpt(key)}")
        self._punctuation(char)
        self._step = self._value
        return True

    def _value(self) -> bool:
        self._step = self._value
        if not (char := self._next()):
            return self._wait()
        if self.offsets is not None:
            self.offsets[id(self.top), self.key if self.closer == "}" else len(self.top)] = (
                self.position
            )
        if char in QUOTES:
            return self._open_string(char, self.closer)
        if char not in OPENERS:
            return self._bare_value()
        if len(self.stack) >= MAX_DEPTH:
            raise nested_too_deeply(self.position)
        if char == "(":
            self._mend("tuple")
        self._punctuation(char)
        return self._enter(OPENERS[char])

    def _enter(self, closer: str) -> bool:
        self.stack.append((self.top, self.key, self.closer))
        self.top, self.key, self.closer = {} if closer == "}" else [], None, closer
        self._after_comma, self._has_grown, self._step = False, True, self._member
        return True

    def _bare_value(self) -> bool:
        text, start = self.text, self.position
        if not self._is_final and _OPEN_WORD(text, start):
            return False
        atom = tokens.ATOM.match(text, start)
        if atom is None and self.closer == "]":
            atom = tokens.SPACED_ATOM.match(text, start)
        found = atom or tokens.BARE_VALUE.match(text, start)
        assert found is not None
        if not self._is_final and _MAY_GO_ON(text, found.end()):
            return False
        words = found[0].rstrip()
        if atom:
            value = self._atom(words)
        elif not words:
            self._fail("a value")
        elif not (self._has_stopped or text[found.end() : found.end() + 80].strip()):
            return self._wait()
        else:
            tokens.check_bare_words(words, start)
            if text[found.end() : found.end() + 1] in OPENERS:
                tokens.check_bare_words(words.split()[-1], start)
                self._fail("a value")
            if words[0] == "0" and text[start - 1] == "," and text[start - 2].isdigit():
                self._fail("a number without thousands separators")
            self._mend("bare word")
            value = words
        self.position = start + len(words)
        return self._put(value)

    def _atom(self, text: str) -> Any:
        if not _JSON_ATOM.fullmatch(text):
            self._mend("number form" if tokens.NUMBER.fullmatch(text) else "literal")
        if text.lower() in tokens.LITERALS:
            return tokens.LITERALS[text.lower()]
        number = tokens.read_number(text, self.position)
        return Scalar(text, number, True) if self._exact and repr(number) != text else number

    def _open_string(self, quote: str, context: str) -> bool:
        text, start = self.text, self.position
        if quote == '"' and context != KEY and (simple := _PLAIN_STRING(text, start)):
            self._string, self.position = None, simple.end()
            return self._put(simple[1])
        if not self._is_final and (quote * 3).startswith(text[start : start + 4]):
            # An empty string, or the start of a triple quote: show it, and decide later.
            self._string, self._step = OpenString(quote, start + 1, context), self._reopen_string
            return False
        if text.startswith(quote * 3, start) and _TRIPLE_QUOTE.match(text, start):
            quote *= 3
        if quote != '"':
            self._mend("single quotes" if quote == "'" else "other quotes")
        self._string, self._step = OpenString(quote, start + len(quote), context), self._in_string
        return self._in_string()

    def _reopen_string(self) -> bool:
        assert self._string is not None
        return self._open_string(self._string.quote, self._string.context)

    def _in_string(self) -> bool:
        string = self._string
        assert string is not None
        try:
            if not string.find_end(self.text, self._is_final):
                if self._is_final and string.mend and self.text.rstrip()[-1] in "}]`":
                    raise string.unclear()
                return self._wait()
        except AmbiguousReplyError as error:
            error.offset, error.path = self.position, self.path
            raise
        value = self.text[string.start : string.scanned]
        if not value.isprintable() and _CONTROL.search(value):
            self._mend("raw control character")
        if "\\" in value:
            value, mend = string.decode(value)
            if mend and mend != string.mend:
                self._mend(mend.value)
        if string.mend:
            self._mend(string.mend.value)
        self._string, self.position = None, string.end
        if string.context == KEY:
            self.key, self._step = value, self._colon
            return True
        return self._put(value)

    def _put(self, value: Any) -> bool:
        if self.closer != "}":
            self.top.append(value)
        elif self.key not in self.top:
            self.top[self.key] = value
        elif not is_same(plain(self.top[self.key]), plain(value)):
            reason = f"the key {excerpt(self.key)} is given twice, with different values"
            raise AmbiguousReplyError(reason, offset=self.position - 1, path=self.path)
        self.key, self._has_grown = None, True
        self._step = self._separator
        if self.closer:
            return True
        self.is_done, self._step = True, bool
        return False

    def _separator(self) -> bool:
        """After a value: a comma or the closer."""
        before = self.position
        char = self._next()
        if not (char or self._is_final):
            return False
        self._after_comma = bool(char) and char in COMMAS
        if self._after_comma:
            self._punctuation(char)
            self._step = self._member
            return True
        if char in CLOSERS:
            return self._close(char)
        at_fence = tokens.CLOSING_FENCE.match(self.text, self.position)
        at_own_fence = self._fence and self.text.startswith(self._fence, self.position)
        if at_fence or at_own_fence or (self._has_stopped and not char):
            self._mend("missing closer", before)
            self.position = before
            return self._leave()
        if not char:
            return self._wait()
        self._mend("missing comma", before)
        self._step = self._member
        return True

    def _close(self, char: str) -> bool:
        if CLOSERS[char] != self.closer:
            self._fail(f"',' or {self.closer!r}")
        if char == ")" and len(self.top) == 1 and not self._after_comma:
            self._fail("',' in a tuple")
        self._punctuation(char)
        return self._leave()

    def _leave(self) -> bool:
        value = self.top
        self.top, self.key, self.closer = self.stack.pop()
        return self._put(value)

    def _punctuation(self, char: str) -> None:
        if not char.isascii():
            self._mend("full-width punctuation")
        self.position += 1

    def _mend(self, name: str, offset: int | None = None) -> None:
        # Only a reader that gathers offsets is asked for every mend.
        if not self.mends or self.offsets is not None:
            self.mends.append(Mend(name, self.position if offset is None else offset))

    def _wait(self) -> bool:
        if self._is_final:
            raise self._cut_off(len(self.text))
        return False

    def _cut_off(self, offset: int) -> TruncatedReplyError:
        inside = "string" if self._string else _NAMES[self.closer]
        partial = self.snapshot()
        return TruncatedReplyError(
            f"the reply is cut off: a JSON {inside} is never closed",
            partial=None if partial is NOTHING else plain(partial),
            offset=offset,
            path=self.path,
        )

    def _fail(self, expected: str) -> NoReturn:
        if self.text.startswith(("```", "~~~"), self.position):
            raise self._cut_off(self.position)
        found = self.text[self.position : self.position + 30].partition("\n")[0]
        reason = f"expected {expected}, found {excerpt(found)}"
        raise OutputParserException(reason, offset=self.position, path=self.path)
