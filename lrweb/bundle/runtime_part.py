"""The site's third-party scripts and WebAssembly, which change only with the pins."""

from pathlib import Path
from zipfile import ZipFile

from lrweb.bundle import downloads
from lrweb.bundle.cache import cached
from lrweb.bundle.packs import write_compressed

_SCRIPTS = {
    "bokeh": [
        f"bokeh/server/static/js/{name}.min.js"
        for name in ["bokeh", "bokeh-widgets", "bokeh-tables"]
    ],
    "panel": ["panel/dist/panel.min.js"],
}


def runtime_part() -> Path:
    inputs = [downloads.pyodide().name.encode(), downloads.wheels().name.encode()]
    return cached("runtime", [*inputs, Path(__file__).read_bytes()], _make)


def _make(folder: Path) -> None:
    pyodide = downloads.pyodide()
    # Not every host knows that .mjs is JavaScript.
    (folder / "pyodide.js").write_bytes((pyodide / "pyodide.mjs").read_bytes())
    (folder / "pyodide.asm.js").write_bytes((pyodide / "pyodide.asm.mjs").read_bytes())
    write_compressed(folder / "python.wasm.bin", (pyodide / "pyodide.asm.wasm").read_bytes())
    scripts = []
    for package, names in _SCRIPTS.items():
        with ZipFile(next(downloads.wheels().glob(f"{package}-*"))) as wheel:
            scripts += [wheel.read(name) for name in names]
    (folder / "plotting.js").write_bytes(b"\n;".join(scripts))
