"""Starts the application inside Pyodide. Shipped as the top-level module `lrweb_boot`.

Up to `connect`, Python holds no JavaScript object, so that its memory can be saved.
"""

import dataclasses
import functools
import gc
import importlib
import json
import marshal
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

# Importing Panel defines every widget and pane, which is slow and in the browser needs pandas.
# To use another part of Panel, take it out of this pattern.
_LEFT_OUT = re.compile(
    r"""
      panel\.(chat|custom|interact|links|param|pipeline|template)
    | panel\.io\.(cache|embed|notebook|profile|pyodide|save)
    | panel\.models\.(browser|datetime_\w+|esm|feed|icon|ipywidget|location|state|time_picker|trend)
    | panel\.theme\.(bootstrap|fast|material|native)
    | panel\.layout\.(?!accordion$|base$|card$|spacer$)\w+
    | panel\.pane\.(?!base$|image$|ipywidget$|markup$|plot$)\w+
    | panel\.widgets\.(?!base$|_mixin$|button$|input$|select$|slider$)\w+
    | bokeh\.embed\.(elements|server|standalone)
    | bokeh\.io\.(export|saving|showing)
    | bokeh\.models\.(annotations\.html|map_plots)
    | bokeh\.models\.ui\.(dialogs|examiner|floating)
    | bokeh\.models\.widgets\.(indicators|markdown|tables)
    | bokeh\.plotting\.(_graph|contour|gmap|graph)
    | numpy\._core\._add_newdocs\w*
    | yaml
    """,
    re.VERBOSE,
)
# The libraries import these but do not use them here. Whoever does use one gets the real thing.
_PUT_OFF = ["jinja2", "jinja2.environment", "jinja2.loaders"]
_PUT_OFF += [
    f"numpy.random._{name}" for name in ["generator", "pcg64", "philox", "sfc64", "pickle"]
]

GENERATED = Path(__file__).with_name("lrweb_generated")
"""What `generated` held at the end of the build's own run."""
generated: dict[str, CodeType] = {}


class LeftOut:
    """Stands for any class or function of a module that is left out."""

    def __init__(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError("this is left out of the page: see lrweb/bundle/inside/boot.py")


class _Anything:
    def _itself(self, *args: object, **kwargs: object) -> "_Anything":
        return self

    __call__ = __getattr__ = __setitem__ = _itself


class LeftOutFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if _LEFT_OUT.fullmatch(name) else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__file__=None, __all__=(), __getattr__=lambda name: LeftOut)


def _hasten_dataclasses() -> None:
    """Each compiles its methods and writes itself a docstring: 40% of importing Classify."""
    if GENERATED.exists():
        generated.update(marshal.loads(GENERATED.read_bytes()))
    process = vars(dataclasses)["_process_class"]

    def run(source: str, *namespaces: dict[str, Any]) -> None:
        if source not in generated:
            generated[source] = compile(source, "<string>", "exec")
        exec(generated[source], *namespaces)

    def process_named(cls: type, *options: object) -> Any:
        cls.__doc__ = cls.__name__
        return process(cls, *options)

    vars(dataclasses).update(exec=run, _process_class=process_named)


@functools.cache
def _leave_out() -> None:
    sys.meta_path.insert(0, LeftOutFinder())


@functools.cache
def import_libraries() -> None:
    _hasten_dataclasses()
    _leave_out()
    anything: Any = _Anything()
    sys.modules.update(dict.fromkeys(_PUT_OFF, anything))
    from bokeh.model import Model

    # Writing a signature for each of Bokeh's classes and glyph methods adds a tenth to the start.
    del Model.__init_subclass__
    Model.parameters = list  # type: ignore[method-assign]
    for name in ["numpy.random", "bokeh.plotting", "panel", "contourpy"]:
        importlib.import_module(name)
    for name in _PUT_OFF:
        del sys.modules[name]
    _complete_on_demand(sys.modules["numpy.random"], anything)


def _complete_on_demand(package: ModuleType, stand_in: object) -> None:
    missing = [name for name, value in vars(package).items() if value is stand_in]

    def complete(name: str) -> object:
        if name not in missing:
            raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")
        del vars(package)["__getattr__"]
        return getattr(importlib.reload(package), name)

    for name in missing:
        delattr(package, name)
    vars(package)["__getattr__"] = complete


@functools.cache
def bridge() -> Any:
    # Starting makes little garbage but very many objects, which the collector would keep visiting.
    gc.disable()
    import_libraries()
    from lrweb.app.transport.bridge import Bridge
    from lrweb.app.transport.documents import adapt_panel

    adapt_panel()
    gc.freeze()
    gc.enable()
    return Bridge()


class PackFinder:
    """Installs a pack when one of its modules is first imported; the usual finders do the rest."""

    def __init__(self, modules: dict[str, list[str]], install: Callable[[str], None]) -> None:
        self._packs = {name: pack for pack, names in modules.items() for name in names}
        self._installed: set[str] = set()
        self._install = install

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        pack = self._packs.get(name)
        if pack and pack not in self._installed and not _LEFT_OUT.fullmatch(name):
            self._install(pack)
            self._installed.add(pack)
            importlib.invalidate_caches()


def connect(modules: str, fetch: Callable[[str], Any], unpack: Callable[[Any], None]) -> None:
    """Load the rest on demand. Imports cannot wait, and JavaScript unzips only by waiting."""
    import zlib

    from pyodide.ffi import to_js

    def install(pack: str) -> None:
        unpack(to_js(zlib.decompress(fetch(pack).to_bytes(), wbits=31)))

    _leave_out()  # A lesson's snippet imports numpy without the other libraries.
    sys.meta_path.insert(0, PackFinder(json.loads(modules), install))
    importlib.invalidate_caches()


def turn(request: str, contents: Any) -> Any:
    from pyodide.ffi import to_js

    return to_js(bridge().turn(request, [content.to_bytes for content in contents]))
