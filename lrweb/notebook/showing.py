"""What every result of the Python calls can do: show itself, and give its tables and plots."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from markupsafe import Markup

from lrweb.files import write_file, write_files
from lrweb.link import LOCAL_PORT
from lrweb.markup import Content, join, tag
from lrweb.notebook.keywords import as_keywords
from lrweb.notebook.tables import Columns, as_frame
from lrweb.notices import Notice, Refusal
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import say

if TYPE_CHECKING:
    from lrweb.report.further.base import Illustration

T = TypeVar("T")
Place: TypeAlias = str | os.PathLike[str]
Drawings: TypeAlias = Iterable["Illustration[Any]"]

LOCAL_SITE = f"http://127.0.0.1:{LOCAL_PORT}/"
"""Where `lrweb serve` puts the page."""
_MOST_ROWS = 60
_UNKNOWN = N_("There is no {name:q} here. Try {names:names_or40}.")
# Colours are the notebook's own, so that a dark one stays readable.
_STYLE = Markup(
    "<style>.lrweb{max-width:54rem}.lrweb div.grid{overflow-x:auto;margin:.75em 0}"
    ".lrweb table{margin:0;color:inherit;border-collapse:collapse;"
    "font-variant-numeric:tabular-nums}"
    ".lrweb caption{caption-side:top;text-align:left;font-weight:600;color:inherit}"
    ".lrweb table th,.lrweb table td{text-align:left;padding:.2em .6em}"
    ".lrweb tbody th{font-weight:400}.lrweb .group>th{font-weight:600}"
    ".lrweb .level>th{padding-left:1.6em}.lrweb table .number{text-align:right}"
    ".lrweb .hint{font-size:.875em;opacity:.75;margin:.3em 0}.lrweb summary{cursor:pointer}"
    ".lrweb figure{display:inline-block;margin:.5em 1em .5em 0;vertical-align:top;max-width:100%}"
    ".lrweb figcaption{font-weight:600}.lrweb svg{max-width:100%;height:auto}</style>"
)


class PlainText(str):
    """Text that a notebook shows with its line breaks."""

    def __repr__(self) -> str:
        return str(self)


class Svg:
    """A plot, as the report prints it."""

    def __init__(self, figure: "Illustration[Any]") -> None:
        self.title, self.svg = figure.title or figure.name, figure.svg()

    def save(self, path: Place) -> None:
        write_file(path, self.svg.encode())

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg


class ByName(Mapping[str, T]):
    """Each is made when it is asked for."""

    def __init__(self, makers: Mapping[str, Callable[[], T]]) -> None:
        self._makers = makers

    def __getitem__(self, name: str) -> T:
        if name not in self._makers:
            raise KeyError(say(_UNKNOWN, name=str(name), names=self) if self else name)
        return self._makers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __repr__(self) -> str:
        return repr([*self])

    def chosen(self, name: str | None, if_none: str) -> T:
        if not self:
            raise Refusal(if_none)
        if name is not None and name not in self:
            raise Refusal(say(_UNKNOWN, name=str(name), names=self))
        return self[name or next(iter(self))]


class Presented:
    """A mixin for what the page's code gives, which thus stays free of notebooks."""

    file_name = ""
    """The file that its rows were read from, if any."""

    @classmethod
    def _around(cls, inner: object, **more: object) -> Self:
        """What has been worked out is kept."""
        outer = object.__new__(cls)
        vars(outer).update(vars(inner), **more)
        return outer

    def summary(self) -> str:
        """The text that the command prints."""
        return PlainText(self._text())

    @property
    def frames(self) -> ByName[Any]:
        """The tables by name, as data frames of the kind that came in."""
        return ByName({name: partial(self._frame, make) for name, make in self._tables().items()})

    def to_frame(self, name: str | None = None) -> Any:
        """One of `frames`: without a name, the first."""
        return self.frames.chosen(name, say("This has no table."))

    @property
    def plots(self) -> ByName[Svg]:
        """The plots by name."""
        return ByName({each.name: partial(Svg, each) for each in self._drawings()})

    def plot(self, name: str | None = None) -> Svg:
        """One of `plots`: without a name, the first."""
        return self.plots.chosen(name, say("This has no plot."))

    def report(self, path: Place) -> None:
        """Write one HTML file or, into a folder, that and each figure."""
        from lrweb.report.document import REPORT, report_outputs, whole_page

        figures = {f"{each.name}.svg": each.svg() for each in self._shown_drawings()}
        page = whole_page(self._title(), self._view())
        write_beside(self.file_name, report_outputs({REPORT: page, **figures}, path))

    def link(self, site: str = LOCAL_SITE, rows: bool = True) -> str:
        """Opens the same in the page at `site`. With `rows`, it carries the data that it needs."""
        return f"{site.partition('#')[0]}#{self._fragment(rows)}"

    def __repr__(self) -> str:
        return f"<{self._title()}>"

    def _repr_html_(self) -> str:
        # Or a notebook would take what stands between two dollar signs for mathematics.
        classes = "lrweb tex2jax_ignore mathjax_ignore"
        return str(tag("div", _STYLE, self._view(), class_=classes))

    def _view(self) -> Content:
        drawings = self._shown_drawings()
        figures = (tag("figure", tag("figcaption", x.title), Markup(x.svg())) for x in drawings)
        return self._html(join(figures))

    def _frame(self, make: Callable[[], Columns]) -> Any:
        return as_frame(make(), self._library())

    def _shown_drawings(self) -> Drawings:
        return self._drawings()

    def _drawings(self) -> Drawings:
        return ()

    def _library(self) -> str | None:
        return None

    def _title(self) -> str:
        raise NotImplementedError

    def _text(self) -> str:
        raise NotImplementedError

    def _html(self, figures: Content) -> Content:
        raise NotImplementedError

    def _tables(self) -> Mapping[str, Callable[[], Columns]]:
        raise NotImplementedError

    def _fragment(self, rows: bool) -> str:
        raise NotImplementedError


def write_beside(source: str, outputs: Mapping[Path, bytes]) -> None:
    """Never over the file that was read."""
    refuse_to_overwrite(source, outputs)
    write_files(outputs)


def refuse_to_overwrite(source: str, paths: Iterable[Place]) -> None:
    for path in paths:
        if source and os.path.realpath(path) == os.path.realpath(source):
            read = N_("Writing {path} would overwrite a file that is read. Give another name.")
            raise Refusal(say(read, path=path))


def ready(tables: Iterable[tuple[str, Columns]]) -> dict[str, Callable[[], Columns]]:
    return {name: partial(dict, columns) for name, columns in tables}


def notices_html(notices: Iterable[Notice]) -> Content:
    """Each remedy comes with the keywords that apply it."""

    def item(notice: Notice) -> Content:
        ways = (
            [tag("br"), x.label, say(": "), tag("code", as_keywords(x))] for x in notice.remedies
        )
        return tag("li", notice.message, ways)

    return tag("ul", items) if (items := list(map(item, notices))) else None


def tables_html(tables: Iterable[TextTable]) -> Content:
    return list(map(_table_html, tables))


def folded(title: str, content: Content) -> Content:
    return tag("details", tag("summary", title), inner) if (inner := join(content)) else None


def _table_html(table: TextTable) -> Content:
    grid = tag("div", table.html(), table.notes_html(), class_="grid")
    return grid if len(table.rows) <= _MOST_ROWS else folded(table.title, grid)
