"""Every message in the source, with the files that say it."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog

from lrweb.bundle.sources import PACKAGE
from lrweb.bundle.words import site_messages
from lrweb.report.messages import STAGES
from lrweb.translation import NC_, Plural, Template

_MARKS = ("say", "N_")


def messages() -> Catalog:
    found = Catalog()
    for place, template in (*_in_python(), *_for_codes(), *_in_site()):
        context = getattr(template, "context", None)
        text = tuple(template) if isinstance(template, Plural) else str(template)
        earlier = found.get(text, context) if text else None
        if earlier and earlier.id != text:
            raise ValueError(f"{place}: gettext cannot tell {text!r} from {earlier.id!r}")
        if text:
            found.add(text, locations=[(place, 0)], context=context)
    return found


def _in_python() -> Iterator[tuple[str, Template]]:
    for path in sorted(PACKAGE.rglob("*.py")):
        place = _place(path)
        for node in ast.walk(ast.parse(path.read_bytes())):
            for template in _marked(node, declares_settings=place.startswith("lrweb/settings/")):
                yield place, template


def _marked(node: ast.AST, declares_settings: bool) -> list[Template]:
    match node:
        case ast.Call(ast.Name("Plural"), [ast.Constant(str(one)), ast.Constant(str(other))]):
            return [Plural(one, other)]
        case ast.Call(ast.Name("NC_"), [ast.Constant(str(context)), ast.Constant(str(text))]):
            return [NC_(context, text)]
        case ast.Call(ast.Name(name), [first, *_]) if name in _MARKS:
            return _literals(first)
        case ast.keyword("label" | "doc", value) if declares_settings:
            return _literals(value)
        case ast.keyword("objects", ast.Dict(titles)) if declares_settings:
            return [text for title in titles for text in _literals(title)]
    return []


def _literals(node: ast.AST | None) -> list[Template]:
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp(_, either, other):
            return _literals(either) + _literals(other)
    return []


def _for_codes() -> Iterator[tuple[str, Template]]:
    for stage in STAGES:
        for template in stage.MESSAGES.values():
            yield _place(Path(str(stage.__file__))), template


def _in_site() -> Iterator[tuple[str, Template]]:
    return ((f"site/{name}", text) for name, text in site_messages())


def _place(path: Path) -> str:
    return path.relative_to(PACKAGE.parent).as_posix()
