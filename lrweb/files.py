"""Writing files so that a full disk or an interruption leaves the old ones whole."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from lrweb.translation import N_, translate

_USUAL_REASONS = (
    N_("No such file or directory"),
    N_("Permission denied"),
    N_("Is a directory"),
    N_("Not a directory"),
    N_("No space left on device"),
    N_("Read-only file system"),
)


def is_folder(path: str | os.PathLike[str]) -> bool:
    """One that is yet to be made is known by its final slash."""
    return os.fspath(path).endswith(("/", os.sep)) or Path(path).is_dir()


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    write_files({Path(path): content})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Each is written beside its place, and none takes that place until all are written."""
    with ExitStack() as placing:
        for path, content in contents.items():
            with _drafting(path, placing) as write:
                write(content)


@contextmanager
def writing(path: Path) -> Iterator[Callable[[bytes], object]]:
    """One file, a part at a time. It takes its place only if all goes well."""
    with ExitStack() as placing, _drafting(path, placing) as write:
        yield write


@contextmanager
def naming(name: object) -> Iterator[None]:
    """An error in writing names no file, or else the draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(name)) from None


@contextmanager
def _drafting(path: Path, placing: ExitStack) -> Iterator[Callable[[bytes], object]]:
    with naming(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as file:  # A pipe or a device cannot be replaced.
                yield file.write
            return
        with placing.enter_context(_draft_of(path)).open("xb") as file:
            if path.exists():
                path.open("ab").close()  # A read-only file is not to be replaced.
                shutil.copymode(path, file.name)
            yield file.write
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.resolve().with_name(f".lrweb-{secrets.token_hex(8)}")
    try:
        yield draft
        with naming(path):
            draft.replace(path.resolve())
    finally:
        with suppress(OSError):
            draft.unlink()


def reason_for(error: OSError) -> str:
    """Python has the system's words in English, whatever the locale."""
    reason = str(error.strerror)
    return translate(reason) if reason in _USUAL_REASONS else reason
