"""Panes and boxes. Layout is left to CSS classes, which cost less than nested Panel layouts."""

from typing import Any

import panel as pn
import param

from lrweb.markup import Content, join


class Part:
    """A piece of a view. Panel takes it wherever it takes a pane, and shows its `layout`."""

    layout: Any

    def __panel__(self) -> Any:
        return self.layout


class Html(pn.pane.HTML):
    """A pane that takes only `Content`, so that plain text is always escaped."""

    def __init__(self, *content: Content, classes: str = "") -> None:
        super().__init__(
            css_classes=classes.split(), margin=0, sizing_mode="stretch_width", disable_math=True
        )
        self._revision = 0
        self.write(*content)

    def write(self, *content: Content) -> None:
        """Replace what is shown. An empty pane takes no room."""
        text = str(join(*content))
        mark = f"<!--{self._revision}-->" if self._revision else ""
        set_changed(self, object=text + mark, visible=bool(text))

    def rewrite(self, *content: Content) -> None:
        self.revise()
        self.write(*content)

    def revise(self) -> None:
        """Have the next `write` reach the page even if its text is the same.

        That puts back a control whose change was refused.
        """
        self._revision += 1


def set_changed(part: param.Parameterized, **values: Any) -> None:
    """Setting a parameter is slow, even to the value that it has."""
    for name, value in values.items():
        if getattr(part, name) != value:
            setattr(part, name, value)


def box(*children: Any, classes: str = "stack") -> pn.Column:
    """Children laid out by CSS: `stack`, `row`, `fields`, `pair`, `card`, or a view's own class."""
    return pn.Column(*children, css_classes=classes.split(), margin=0, sizing_mode="stretch_width")


def plot_pane(figure: Any) -> pn.pane.Bokeh:
    """A Bokeh figure, which keeps its own colours and sizing."""
    return pn.pane.Bokeh(figure, margin=0, autodispatch=False)
