"""The standard library and the pinned wheels, as the files that Pyodide will see."""

import re
from pathlib import Path

from lrweb.bundle import downloads
from lrweb.bundle.cache import cached
from lrweb.bundle.packs import SITE_PACKAGES, STANDARD_LIBRARY, Files, precompile, read_zip
from lrweb.bundle.tools import INSIDE, announce
from lrweb.wording import say

# Tests, build tools, servers, scripts that the page loads itself, and code for other machines.
_NEVER_LOADED = re.compile(
    r"""
    (^|/)(tests?|_?pyinstaller|examples)/
    | ^numpy/(f2py|distutils|_core/(include|lib)|random/(lib|_examples))/
    | ^numpy/_core/_\w*(tests|simd)\.
    | ^pyviz_comms/labextension/static/
    | package-lock\.json$
    | ^bokeh/(server/static|sampledata|sphinxext)/
    | ^panel/(dist|_templates/.*\.ico|assets|template|chat)/
    | ^sqlglot/(dialects|generators|parsers|typing)/(?!__init__|base|dialect|bigquery|hive|spark)
    | \.data/
    | \.dist-info/(?!METADATA$)
    | \.(pyi|pxd|pyx|ts|tsx|less|c|h|ipynb|typed|yaml|build|png|ico|gif)$
    | -linux-gnu\.so$
    """,
    re.VERBOSE,
)

# The native modules that are imported before the snapshot is made; see site/python.js.
EXTENSIONS = re.compile(
    r".*/(_multiarray_umath|_umath_linalg|_contourpy"
    r"|random/(_bounded_integers|_common|_mt19937|bit_generator|mtrand))\..*\.so"
)


def libraries() -> Path:
    """One pack of everything, as bytecode without docstrings."""
    inputs = [downloads.pyodide().name.encode(), downloads.wheels().name.encode()]
    inputs += [path.read_bytes() for path in [Path(__file__), INSIDE / "precompile.py"]]
    return cached("libraries", inputs, _compile) / "libraries.zip"


def _compile(folder: Path) -> None:
    announce(say("Compiling the libraries (first build only)"))
    standard = read_zip(downloads.pyodide() / "python_stdlib.zip")
    files: Files = {STANDARD_LIBRARY + name: content for name, content in standard.items()}
    for wheel in downloads.wheels().iterdir():
        for name, content in read_zip(wheel).items():
            if not _NEVER_LOADED.search(name):
                files[SITE_PACKAGES + name] = content
    precompile(files, folder / "libraries.zip")
