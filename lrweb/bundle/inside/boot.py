"""Starts the application inside Pyodide. Shipped as the top-level module `lrweb_boot`.

Up to `connect`, Python holds no JavaScript object, so that its memory can be saved.
"""

import functools
import gc
import importlib
import json
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

# Panel imports these whatever it is used for. One reaches for a CDN, and the rest cost time.
_UNUSED = {
    "panel.io.pyodide": ["serve"],
    "panel.chat": [],
    "panel.pipeline": [],
    "panel.template": ["Template"],
}


@functools.cache
def import_libraries() -> None:
    # Importing makes little garbage but very many objects, which the collector would keep visiting.
    gc.disable()
    for name, attributes in _UNUSED.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(dict.fromkeys(attributes))
    for name in ["numpy.random", "bokeh.plotting", "panel", "contourpy"]:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()


@functools.cache
def bridge() -> Any:
    import_libraries()
    from lrweb.app.bridge import Bridge
    from lrweb.app.documents import adapt_panel

    adapt_panel()
    return Bridge()


class PackFinder:
    """Installs a pack when one of its modules is first imported; the usual finders do the rest."""

    def __init__(self, modules: dict[str, list[str]], install: Callable[[str], None]) -> None:
        self._packs = {name: pack for pack, names in modules.items() for name in names}
        self._installed: set[str] = set()
        self._install = install

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        pack = self._packs.get(name)
        if pack and pack not in self._installed:
            self._install(pack)
            self._installed.add(pack)
            importlib.invalidate_caches()


def connect(modules: str, fetch: Callable[[str], Any], unpack: Callable[[Any], None]) -> None:
    """Load the rest on demand. Imports cannot wait, and JavaScript unzips only by waiting."""
    import zlib

    from pyodide.ffi import to_js

    def install(pack: str) -> None:
        unpack(to_js(zlib.decompress(fetch(pack).to_bytes(), wbits=31)))

    sys.meta_path.insert(0, PackFinder(json.loads(modules), install))
    importlib.invalidate_caches()


def turn(request: str, contents: Any) -> Any:
    from pyodide.ffi import to_js

    return to_js(bridge().turn(request, [content.to_bytes() for content in contents]))
