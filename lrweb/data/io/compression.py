"""Takes a table out of gzip, bzip2, xz or a zip. Sizes are counted, whatever a header claims."""

import contextlib
import importlib
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import IO

from lrweb.core.work import Progress, Work
from lrweb.data.grid.layout import Wrapper
from lrweb.data.grid.limits import check_file_size, check_unpacked_size
from lrweb.data.io.formats import ZIP, compression_of, refuse_other_formats
from lrweb.notices import Message, Refusal

_MOST_WRAPPERS = 2
_PART = 1 << 20
_OF_A_DOCUMENT = re.compile(r"\[Content_Types]\.xml$|mimetype$|content\.xml$|xl/")
_NO_TABLE = re.compile(
    r"""
    (^|/)(__MACOSX/|\.[^./]|~\$|thumbs\.db$|desktop\.ini$)
    | (^|/)(read_?me|licen[cs]e|copying)(\.txt)?$
    | (/|\.(md|pdf|docx?|rtf|html?|png|jpe?g))$
    """,
    re.VERBOSE | re.IGNORECASE,
)


def unpacked(content: bytes) -> Work[tuple[bytes, tuple[Wrapper, ...]]]:
    """The file inside, and what was around it, from the outside in."""
    check_file_size(len(content))
    wrappers: list[Wrapper] = []
    while wrapper := _wrapper_of(content):
        if len(wrappers) == _MOST_WRAPPERS:
            raise Refusal(Message("packed.nested"))
        wrappers.append(wrapper)
        if wrapper.kind == "zip":
            content = yield from read_member(content, wrapper.member, refuse_other_formats)
        else:
            stream = importlib.import_module(wrapper.kind).open(io.BytesIO(content))
            content = yield from _read(stream, refuse_other_formats)
    refuse_other_formats(content)
    return content, tuple(wrappers)


def zip_names(content: bytes) -> tuple[str, ...]:
    """None, unless this is a sound zip."""
    if content.startswith(ZIP):
        with contextlib.suppress(Refusal), refusing_damage():
            return tuple(zipfile.ZipFile(io.BytesIO(content)).namelist())
    return ()


def is_wrapping_zip(content: bytes) -> bool:
    """Workbooks are zips too. A damaged zip passes for one, whose message covers both."""
    names = zip_names(content)
    return bool(names) and not any(map(_OF_A_DOCUMENT.match, names))


def read_member(
    content: bytes, name: str, check_start: Callable[[bytes], None] | None = None
) -> Work[bytes]:
    with refusing_damage():
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_unpacked_size(archive.getinfo(name).file_size)
        stream = open_member(archive, archive.getinfo(name))
    return (yield from _read(stream, check_start))


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Refusal(Message("packed.locked"))
    # zipfile undoes any other method with no bound on what one read may give.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(Message("packed.method"))
    return archive.open(member)


def _wrapper_of(content: bytes) -> Wrapper | None:
    if kind := compression_of(content):
        return Wrapper(kind)
    if not is_wrapping_zip(content):
        return None
    names = zip_names(content)
    if "analysis.json" in names:
        raise Refusal(Message("packed.analysis"))
    tables = [name for name in names if not _NO_TABLE.search(name)]
    if len(tables) > 1:
        raise Refusal(Message("packed.several", n=len(tables), names=tables))
    if not tables:
        raise Refusal(Message("packed.no_table", names=names))
    return Wrapper("zip", tables[0])


def _read(stream: IO[bytes], check_start: Callable[[bytes], None] | None) -> Work[bytes]:
    content = io.BytesIO()
    with refusing_damage(), stream:
        while part := stream.read(_PART):
            if check_start and not content.tell():
                check_start(part)
            check_unpacked_size(content.tell() + len(part))
            content.write(part)
            yield Progress("unpacking")
    return content.getvalue()


@contextlib.contextmanager
def refusing_damage(code: Callable[[], str] = lambda: "packed.damaged") -> Iterator[None]:
    """Each library has errors of its own, and lets others through. `code` gives the message's."""
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except BaseException as error:
        # A panic in the Rust of arro3 or calamine arrives as a class that cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise Refusal(Message(code())) from None
        raise
