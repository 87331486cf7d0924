"""One text file with the licence of everything that the site bundles."""

from pathlib import Path
from zipfile import ZipFile

from lrweb.bundle import downloads
from lrweb.bundle.cache import cached

_NAMES = ("LICEN", "COPYING", "NOTICE")


def licences() -> Path:
    inputs = [downloads.wheels().name.encode(), Path(__file__).read_bytes()]
    return cached("licences", inputs, _make) / "licences.txt"


def _make(folder: Path) -> None:
    sections = []
    for path in sorted(downloads.wheels().iterdir()):
        with ZipFile(path) as wheel:
            for name in wheel.namelist():
                if ".dist-info/" in name and Path(name).name.upper().startswith(_NAMES):
                    sections.append(f"==== {name} ====\n\n{wheel.read(name).decode()}")
    (folder / "licences.txt").write_text("\n\n".join(sections), encoding="utf-8-sig")
