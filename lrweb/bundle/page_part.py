"""The page's own scripts, styles and lesson texts."""

from functools import partial
from pathlib import Path

from lrweb.bundle import font
from lrweb.bundle.cache import cached
from lrweb.bundle.packs import Files, write_compressed, zipped
from lrweb.bundle.sources import SITE, application, files_under, fingerprint
from lrweb.bundle.words import word_scripts
from lrweb.translation import languages

# These keep their addresses from release to release, or are a part of one that does.
AT_THE_ROOT = [
    *("index.html", "words.js", "start.js"),
    *("service-worker.js", "icon.svg", "manifest.webmanifest"),
]


def page_part(draft: bool) -> Path:
    files = {name: text for name, text in files_under(SITE).items() if name not in AT_THE_ROOT}
    files |= word_scripts()
    makers = (Path(each).read_bytes() for each in (__file__, font.__file__, font.PIN))
    inputs = [bytes(draft), *makers, *fingerprint(files | application())]
    return cached("page", inputs, partial(_make, files, draft))


def _make(files: Files, draft: bool, folder: Path) -> None:
    # Markdown and LaTeX take a while to import, and a build from the cache needs neither.
    from lrweb.lessons.render import pages

    texts = {
        f"lessons/{code}/{name}": html for code in languages() for name, html in pages(code).items()
    }
    lessons = {name: html.encode() for name, html in texts.items()}
    lessons["maths.woff"] = font.maths_font(texts.values())
    for name, content in (files | lessons).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    if draft:
        write_compressed(folder / "draft.bin", zipped(application()))
