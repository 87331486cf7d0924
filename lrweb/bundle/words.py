"""The words of `site/`: finding them for the catalogues, and writing them out in each language."""

import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser

from lrweb.bundle.packs import Files
from lrweb.bundle.sources import SITE
from lrweb.translation import SOURCE_LANGUAGE, languages, speaking, translate

_SAID = re.compile(r'\bsay\(\s*("(?:[^"\\]|\\.)*")')
_MANIFEST = "manifest.webmanifest"
_WORDED_IN_MANIFEST = ("name", "description")


class _StaticText(HTMLParser):
    """As site/words.js finds it. Without JavaScript there is no other language."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self.feed(re.sub(r"(?s)\{[{%#].*?[}%#]\}|<noscript>.*?</noscript>", "", html))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        text = values.get("content" if values.get("name") == "description" else "aria-label")
        self.handle_data(text or "")

    def handle_data(self, data: str) -> None:
        if data.strip() not in ("", "lrweb"):
            self.found.append(data.strip())


def site_messages() -> Iterator[tuple[str, str]]:
    """Each message, after the name of the file that says it."""
    for path in sorted(SITE.rglob("*.js")):
        for literal in _SAID.findall(path.read_text("utf-8")):
            yield path.relative_to(SITE).as_posix(), json.loads(literal)
    for text in _StaticText((SITE / "index.html").read_text("utf-8")).found:
        yield "index.html", text
    for key in _WORDED_IN_MANIFEST:
        yield _MANIFEST, json.loads((SITE / _MANIFEST).read_bytes())[key]


def word_scripts() -> Files:
    scripts = {}
    for code in languages()[1:]:
        with speaking(code):
            catalogue = {text: translate(text) for _, text in site_messages()}
        # In ASCII, since hosts seldom name a script's encoding.
        scripts[f"words/{code}.js"] = f'words.learn("{code}", {json.dumps(catalogue)});\n'.encode()
    return scripts


def manifests() -> Files:
    source, files = json.loads((SITE / _MANIFEST).read_bytes()), {}
    for code in languages():
        with speaking(code):
            worded = {key: translate(source[key]) for key in _WORDED_IN_MANIFEST}
        name = _MANIFEST if code == SOURCE_LANGUAGE else f"manifest.{code}.webmanifest"
        files[name] = json.dumps(source | worded | {"lang": code.replace("_", "-")}).encode()
    return files
