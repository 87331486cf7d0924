"""Writing files so that a full disk or an interruption leaves the old ones whole."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path


def is_folder(path: str | os.PathLike[str]) -> bool:
    """One that is yet to be made is known by its final slash."""
    return os.fspath(path).endswith(("/", os.sep)) or Path(path).is_dir()


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    write_files({Path(path): content})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Each is written beside its place, and none takes that place until all are written."""
    with ExitStack() as cleanup:
        drafts = {}
        for path, content in contents.items():
            with naming(path):
                if path.exists() and not path.is_file():
                    path.write_bytes(content)  # A pipe or a device cannot be replaced.
                    continue
                drafts[path] = path.resolve().with_name(f".lrweb-{secrets.token_hex(8)}")
                cleanup.callback(drafts[path].unlink, missing_ok=True)
                _write_draft(drafts[path], path, content)
        for path, draft in drafts.items():
            with naming(path):
                draft.replace(path.resolve())


@contextmanager
def naming(name: object) -> Iterator[None]:
    """An error in writing names no file, or else the draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(name)) from None


def _write_draft(draft: Path, path: Path, content: bytes) -> None:
    with draft.open("xb") as file:
        if path.exists():
            path.open("ab").close()  # A read-only file is not to be replaced.
            shutil.copymode(path, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
