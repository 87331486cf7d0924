"""A plot under its title, above the same thing in words."""

import re
from typing import Generic, TypeVar

from markupsafe import Markup

from lrweb.app.kit.elements import button, hint
from lrweb.app.kit.icons import stroked
from lrweb.app.kit.panes import Html, Part, box, plot_pane
from lrweb.app.page import Page
from lrweb.markup import Content, join, tag
from lrweb.plots.base import Plot
from lrweb.translation import N_
from lrweb.wording import say

P = TypeVar("P", bound=Plot)

_MENU = "plot-menu"
CLOSES_MENU = {"popovertarget": _MENU, "popovertargetaction": "hide"}
"""For a button in a plot's menu."""
_DOTS = stroked("".join(f"M{x} 8a.6.6 0 1 0 0-.01" for x in (2.4, 7.4, 12.4)))
_SAVE_ICON = stroked("M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11")
_FORMATS = (("svg", N_("SVG, for any size")), ("png", N_("PNG, 300 dpi")))
_OUTWARDS = stroked("M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9")
_CROSS = stroked("m3.5 3.5 9 9m0-9-9 9")


def plot_menu(title: str, download: str, options: Content = None) -> Markup:
    """One button for a plot's `options`, enlarging it (site/enlarge.js) and saving it."""
    name = say("{title}: options", title=title) if title else say("Options of the plot")
    opener = {"class_": "button icon", "aria_label": name, "title": name, "popovertarget": _MENU}
    enlarge = {"class_": "button quiet", "data_enlarge": "true", **CLOSES_MENU}
    entries = (
        options,
        tag("button", _OUTWARDS, say("Enlarge"), type="button", **enlarge),
        (
            button([_SAVE_ICON, say(label)], download, ending, "quiet", **CLOSES_MENU)
            for ending, label in _FORMATS
        ),
    )
    return join(
        tag("button", _DOTS, type="button", **opener),
        tag("div", entries, id=_MENU, popover=True),
        tag("button", _CROSS, say("Close"), type="button", class_="button", data_enlarge="false"),
    )


def save_plot(page: Page, plot: Plot, file_name: str) -> None:
    """As SVG or PNG, by the name's ending. Both are the plot as a report prints it."""
    from lrweb.report.svg import plot_svg, svg_file

    svg = svg_file(plot_svg(plot.on_paper()))
    if file_name.endswith(".svg"):
        page.download(file_name, svg.encode(), "image/svg+xml")
    else:
        page.save_picture(file_name, svg)


class Figure(Part, Generic[P]):
    """`key` is unique in the page."""

    def __init__(self, page: Page, key: str, title: str, plot: P) -> None:
        self.plot, self._caption = plot, Html()
        words = re.findall("[A-Z][^A-Z]*", type(plot).__name__.removesuffix("Plot"))
        name, save = "-".join(words).lower(), f"figure.{key}"
        page.on_action(save, lambda form: save_plot(page, plot, f"lrweb-{name}.{form.key}"))
        heading = tag("header", tag("h3", title) if title else None, plot_menu(title, save))
        head = Html(heading, classes="figure-title figure-head")
        self.layout = box(head, plot_pane(plot.figure), self._caption, classes="stack figure")

    def describe(self) -> None:
        """Call after each update of the plot."""
        self._caption.write(hint(self.plot.summary))
