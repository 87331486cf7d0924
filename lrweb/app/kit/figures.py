"""A plot under its title, above the same thing in words."""

from typing import Generic, TypeVar

import panel as pn

from lrweb.app.kit.elements import hint
from lrweb.app.kit.panes import Html, box, plot_pane
from lrweb.markup import tag
from lrweb.plots.base import Plot

P = TypeVar("P", bound=Plot)


class Figure(pn.viewable.Viewer, Generic[P]):
    def __init__(self, title: str, plot: P) -> None:
        super().__init__()
        self.plot, self._caption = plot, Html()
        heading = Html(tag("h3", title), classes="figure-title") if title else None
        self.layout = box(
            *filter(None, [heading]), plot_pane(plot.figure), self._caption, classes="stack figure"
        )

    def __panel__(self) -> pn.Column:
        return self.layout

    def describe(self) -> None:
        """Call after each update of the plot."""
        self._caption.write(hint(self.plot.summary))
