"""What a command reads and writes: files, standard input and standard output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lrweb.analysis.saved import loading
from lrweb.analysis.saved.model import SavedModel
from lrweb.cli.progress import clear_progress
from lrweb.data.grid.limits import MAX_FILE_BYTES, check_file_size
from lrweb.data.io.source import read_file
from lrweb.files import naming, reason_for
from lrweb.notices import Message, Refusal
from lrweb.translation import N_
from lrweb.wording import say

STANDARD_INPUT = "-"


def read_input(name: str) -> bytes:
    if name != STANDARD_INPUT:
        return read_file(name)
    with opened(name) as stream:
        return read_all(stream)


def read_all(stream: IO[bytes]) -> bytes:
    content = stream.read(MAX_FILE_BYTES + 1)
    check_file_size(len(content))
    return content


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    if name == STANDARD_INPUT:
        if sys.stdin is None:
            raise Refusal(say("Standard input is closed."))
        yield sys.stdin.buffer
        return
    try:
        file = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise Refusal(Message("cannot_read", path=name, reason=reason_for(error))) from None
    with file:
        yield file


def read_model(source: str) -> SavedModel:
    if loading.carries_a_model(source):
        return loading.load_linked_model(source)
    return loading.load_model(read_input(source))


def shown_name(name: str) -> str:
    """For a report, which names no folder."""
    return "" if name == STANDARD_INPUT else Path(name).name


def print_note(text: str) -> None:
    clear_progress()
    print(text, file=sys.stderr)


def protect(inputs: list[str], outputs: list[Path | None]) -> None:
    if inputs.count(STANDARD_INPUT) > 1:
        raise Refusal(say("Only one file can come from standard input."))
    read = N_("Writing {path} would overwrite a file that is read. Give another name.")
    written = N_("Writing {path} would overwrite another output. Give another name.")
    taken = {os.path.realpath(name): read for name in inputs}
    for path in filter(None, outputs):
        if reason := taken.get(os.path.realpath(path)):
            raise Refusal(say(reason, path=path))
        taken[os.path.realpath(path)] = written


def print_bytes(content: bytes, last: bool = True) -> None:
    """As UTF-8, whatever the locale, so that the same input gives the same bytes."""
    rest = memoryview(content)
    if sys.stdout.isatty() or last:
        clear_progress()
    try:
        with naming(say("Standard output")):
            # Unbuffered, a write may take only a part and say nothing of why.
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) :]
            sys.stdout.buffer.flush()
    except OSError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
