"""A stretch of YAML, mended if it has to be, and the way back to the reply's offsets."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from parsewright import AmbiguousReplyError, Mend, OutputParserException
from parsewright.errors import Path
from parsewright.limits import LimitError
from parsewright_kit.offsets import offset_at
from parsewright_plugins.formats.yaml.mends import loses_text, mended_lines
from parsewright_plugins.formats.yaml.reader import Document, read_documents


class Source:
    def __init__(self, text: str, start: int, reply_length: int) -> None:
        self.text = self._mended = text
        self.mends: list[Mend] = []
        self._start = start
        self._reply_length = reply_length
        self._line_starts: tuple[list[int], list[int]] = ([0], [0])

    def read(self) -> list[Document]:
        if not loses_text(self.text):
            try:
                return read_documents(self.text, self._reply_length)
            except LimitError, AmbiguousReplyError:
                raise
            except OutputParserException:
                pass
        lines, names = zip(*mended_lines(self.text), strict=True)
        written, mended = (
            [0, *accumulate(len(line) + 1 for line in each)]
            for each in (self.text.split("\n"), lines)
        )
        self._line_starts, self._mended = (written, mended), "\n".join(lines)
        self.mends = [Mend(n, self._start + at) for n, at in zip(names, written, strict=False) if n]
        return read_documents(self._mended, self._reply_length)

    def offset_in_answer(self, offset: int) -> int:
        written, mended = self._line_starts
        line = bisect_right(mended, offset) - 1
        return self._start + min(written[line] + offset - mended[line], len(self.text))

    def locate(self, number: int, path: Path) -> int:
        """The offset of a member of the document with this number."""
        document = self._with_offsets[number]
        offset = offset_at(path, document.value, document.offsets or {}, document.start)
        return self.offset_in_answer(offset)

    @cached_property
    def _with_offsets(self) -> list[Document]:
        """Read again, since offsets take much memory and only an error or `explain` needs them."""
        return read_documents(self._mended, self._reply_length, with_offsets=True)
