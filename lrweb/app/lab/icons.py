"""The Lab's few icons, drawn in the colour of the text around them."""

from markupsafe import Markup

from lrweb.markup import tag
from lrweb.plots.theme import SYMBOLS, Style


def _icon(outline: str, **look: object) -> Markup:
    return tag("svg", tag("path", d=outline, **look), viewBox="0 0 16 16", aria_hidden="true")


def _stroked(outline: str) -> Markup:
    rounded = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    return _icon(outline, fill="none", stroke="currentColor", stroke_width=1.5, **rounded)


def marker(style: Style) -> Markup:
    """The mark that a class or a run has in the plots."""
    return tag("span", SYMBOLS[style.marker], style=f"color: {style.colour}", aria_hidden="true")


PLAY = _icon("M3.5 2v12L14 8z", fill="currentColor")
PAUSE = _icon("M3 2h3.5v12H3zM9.5 2H13v12H9.5z", fill="currentColor")
STEP = _icon("M2.5 3v10L10 8zM11 3h2v10h-2z", fill="currentColor")
RESET = _icon("M13.5 3v10L6 8zM3 3h2v10H3z", fill="currentColor")
SAVE = _stroked("M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11")
