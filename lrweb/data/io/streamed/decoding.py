"""A file on disk as tidy UTF-8, a few whole lines at a time."""

import codecs
import importlib
import io
import itertools
from collections.abc import Iterator
from typing import IO, Literal

from lrweb.data.grid.limits import MEGABYTE
from lrweb.data.io.charset import TELLING_LINES, may_be_wide, undecodable
from lrweb.data.io.compression import refusing_damage
from lrweb.data.io.formats import (
    WORKBOOK_SIGNATURES,
    columnar_format,
    compression_of,
    refuse_other_formats,
)
from lrweb.data.io.text import SAMPLE_BYTES, tidied

MOST_HELD_BYTES = 64 * MEGABYTE
MOST_HELD_ROWS = 500_000


class Unstreamable(Exception):
    """Only a reading of the whole file can be trusted."""

    def __init__(
        self, cause: Literal["format", "quotes", "irregular", "marks"], **values: object
    ) -> None:
        self.cause, self.values = cause, values


class TextFile:
    """`file` can seek, and may be compressed."""

    def __init__(self, file: IO[bytes], block_bytes: int) -> None:
        self._file, self.block_bytes = file, block_bytes
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._compression = compression_of(file.read(SAMPLE_BYTES))

    @property
    def share_read(self) -> float:
        return self._file.tell() / self._size

    def is_longer_than(self, size: int) -> bool:
        return any(each > size for each in itertools.accumulate(map(len, self._chunks())))

    def evidence(self) -> bytes:
        """All that bears on its encoding: its start, and its first lines that are not ASCII."""
        start = next(self._chunks(SAMPLE_BYTES))
        refuse_other_formats(start)
        if compression_of(start) or columnar_format(start) or start.startswith(WORKBOOK_SIGNATURES):
            raise Unstreamable("format")
        if may_be_wide(start):
            return start
        parts, lines, size = [], 0, 0
        for piece in _whole_lines(self._chunks()):
            if size < SAMPLE_BYTES or not piece.isascii():
                telling = list(itertools.filterfalse(bytes.isascii, piece.splitlines(True)))
                parts += [piece] if size < SAMPLE_BYTES else telling
                lines, size = lines + len(telling), size + len(piece)
            if lines >= TELLING_LINES and size >= SAMPLE_BYTES:
                break
        return b"".join(parts)

    def pieces(self, encoding: str, evidence: bytes) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(encoding)()
        chunks = itertools.chain(self._chunks(), [b""])
        try:
            decoded = (decoder.decode(each, not each).encode() for each in chunks)
            yield from map(tidied, _whole_lines(decoded))
        except UnicodeError:
            raise undecodable(evidence, encoding) from None

    def _chunks(self, size: int = 0) -> Iterator[bytes]:
        self._file.seek(0)
        if not self._compression:
            yield from iter(lambda: self._file.read(size or self.block_bytes), b"")
            return
        with (
            refusing_damage(),
            importlib.import_module(self._compression).open(self._file) as inner,
        ):
            yield from iter(lambda: inner.read(size or self.block_bytes), b"")


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        rest += chunk
        # A carriage return at the very end may be half of a line end.
        if end := max(rest.rfind(b"\n"), rest.rstrip(b"\r").rfind(b"\r")) + 1:
            yield rest[:end]
            rest = rest[end:]
        elif len(rest) > MOST_HELD_BYTES:
            raise Unstreamable("format")
    if rest:
        yield rest
