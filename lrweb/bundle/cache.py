"""Keeps each stage of the build in the user's cache folder, under a hash of what went into it."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path


def cached(stage: str, inputs: Iterable[bytes], make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills from `inputs`. Several builds may ask at once."""
    digest = hashlib.sha256()
    for part in inputs:
        digest.update(hashlib.sha256(part).digest())
    folder = user_cache_path("lrweb", ensure_exists=True) / f"{stage}-{digest.hexdigest()[:12]}"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            with TemporaryDirectory(dir=folder.parent) as temporary:
                unfinished = Path(temporary) / stage
                unfinished.mkdir()
                make(unfinished)
                unfinished.rename(folder)
        folder.touch()
    _forget_old(folder.parent, stage)
    return folder


def _forget_old(cache: Path, stage: str) -> None:
    """Delete the versions of a stage that no build has asked for today."""
    for folder in cache.glob(f"{stage}-{'?' * 12}"):
        if folder.stat().st_mtime < time.time() - 24 * 3600:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_suffix(".lock").unlink(missing_ok=True)
