"""A plot under its title, above the same thing in words."""

import re
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from markupsafe import Markup

from lrweb.app.kit.elements import button, hint
from lrweb.app.kit.icons import stroked
from lrweb.app.kit.panes import Html, Part, box, plot_pane
from lrweb.app.page import Action, Page
from lrweb.markup import join, tag
from lrweb.plots.base import Plot
from lrweb.translation import N_
from lrweb.wording import say

P = TypeVar("P", bound=Plot)

DOWNLOAD = "figure.download"
_SAVE_ICON = stroked("M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11")
_FORMATS = (("svg", N_("SVG, for any size")), ("png", N_("PNG, 300 dpi")))
_PLOTS: WeakValueDictionary[str, Plot] = WeakValueDictionary()
_OUTWARDS = stroked("M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9")
_CROSS = stroked("m3.5 3.5 9 9m0-9-9 9")


def enlarge_buttons(title: str) -> Markup:
    """One fills the window with the plot, and the other closes it. See site/enlarge.js."""
    name = say("Enlarge {title}", title=title) if title else say("Enlarge the plot")
    named = {"aria_label": name, "title": name}
    return join(
        tag("button", _OUTWARDS, type="button", class_="button icon", data_enlarge="true", **named),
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


def serve_downloads(page: Page) -> None:
    """Answer the download buttons of every `Figure`."""

    def download(action: Action) -> None:
        if (plot := _PLOTS.get(action.key)) is not None:
            words = re.findall("[A-Z][^A-Z]*", type(plot).__name__.removesuffix("Plot"))
            save_plot(page, plot, f"lrweb-{'-'.join(words).lower()}.{action.value}")

    page.on_action(DOWNLOAD, download)


class Figure(Part, Generic[P]):
    def __init__(self, title: str, plot: P) -> None:
        self.plot, self._caption = plot, Html()
        _PLOTS[plot.figure.id] = plot
        tools = download_menu(title, DOWNLOAD, plot.figure.id), enlarge_buttons(title)
        heading = tag("header", tag("h3", title) if title else None, tools)
        head = Html(heading, classes="figure-title figure-head")
        self.layout = box(head, plot_pane(plot.figure), self._caption, classes="stack figure")

    def describe(self) -> None:
        """Call after each update of the plot."""
        self._caption.write(hint(self.plot.summary))


def download_menu(title: str, action: str, key: str = "") -> Markup:
    name = say("Download {title}", title=title) if title else say("Download the plot")
    opener = {"aria_label": name, "title": name, "popovertarget": "formats"}
    closing = {"popovertarget": "formats", "popovertargetaction": "hide"}
    formats = (button(say(x), action, key, "quiet", value=end, **closing) for end, x in _FORMATS)
    return join(
        tag("button", _SAVE_ICON, type="button", class_="button icon", **opener),
        tag("div", formats, id="formats", popover=True),
    )
