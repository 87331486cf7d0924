"""Fetches the pinned parts with npm and pip, which know this machine's registries."""

import hashlib
import sys
import tarfile
import tomllib
from pathlib import Path

from lrweb.bundle.cache import cached
from lrweb.bundle.tools import run, say
from lrweb.notices import Refusal

PINS = Path(__file__).parent / "pins"
PYODIDE = tomllib.loads((PINS / "pyodide.toml").read_text())


def pyodide() -> Path:
    """The files of Pyodide's npm package."""
    return cached("pyodide", [PYODIDE["sha256"].encode()], _fetch_pyodide)


def wheels() -> Path:
    return cached("wheels", [(PINS / "wheels.txt").read_bytes()], _fetch_wheels)


def _fetch_pyodide(folder: Path) -> None:
    say("Fetching Pyodide from npm (first build only)")
    failure = "Pyodide could not be fetched. The first build needs the npm registry."
    package = f"pyodide@{PYODIDE['version']}"
    run("npm", "pack", package, "--pack-destination", folder, failure=failure)
    (archive,) = folder.iterdir()
    if hashlib.sha256(archive.read_bytes()).hexdigest() != PYODIDE["sha256"]:
        raise Refusal(f"The {package} that npm fetched does not match its pinned hash.")
    with tarfile.open(archive) as members:
        for member in members:
            if content := members.extractfile(member):
                (folder / Path(member.name).name).write_bytes(content.read())
    archive.unlink()


def _fetch_wheels(folder: Path) -> None:
    say("Fetching the browser's Python packages from PyPI (first build only)")
    run(
        sys.executable,
        *["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--require-hashes"],
        f"--python-version={PYODIDE['python']}",
        f"--platform=pyemscripten_{PYODIDE['abi']}_wasm32",
        "--platform=manylinux2014_x86_64",
        f"--requirement={PINS / 'wheels.txt'}",
        f"--dest={folder}",
        failure="The pinned wheels could not be fetched. The first build needs PyPI.",
    )
