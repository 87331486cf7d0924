"""Turns a pack of sources into a pack of bytecode, with the very Python that will load it.

Tracebacks keep their lines but not their columns: precompile.mjs sets PYTHONNODEBUGRANGES.
"""

import py_compile
import warnings
from pathlib import Path
from zipfile import ZipFile, ZipInfo

_OPTIMIZE = 2  # Leaves out docstrings and assertions, which a visitor would have to download.


def precompile(sources: str, compiled: str) -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    source, bytecode = Path("/tmp/source.py"), Path("/tmp/source.pyc")
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    with ZipFile(sources) as before, ZipFile(compiled, "w") as after:
        for name in before.namelist():
            content = before.read(name)
            if name.endswith(".py"):
                source.write_bytes(content)
                py_compile.compile(str(source), str(bytecode), f"/{name}", True, _OPTIMIZE, mode)
                name, content = f"{name}c", bytecode.read_bytes()
            after.writestr(ZipInfo(name), content)
