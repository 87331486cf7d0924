"""The Lab's few icons, drawn in the colour of the text around them."""

from markupsafe import Markup

from lrweb.markup import tag
from lrweb.plots.theme import Style

_SHAPES = {
    "circle": "M8 3a5 5 0 1 0 .01 0z",
    "triangle": "M8 2.5 14 13H2z",
    "square": "M3.5 3.5h9v9h-9z",
    "diamond": "M8 2l5 6-5 6-5-6z",
    "inverted_triangle": "M8 13.5 14 3H2z",
    "hex": "M5 3h6l3 5-3 5H5L2 8z",
    "star": "M8 1.5l1.8 4.6 4.7.2-3.7 3 1.3 4.7L8 11.3 3.9 14l1.3-4.7-3.7-3 4.7-.2z",
}


def _icon(outline: str, **look: object) -> Markup:
    return tag("svg", tag("path", d=outline, **look), viewBox="0 0 16 16", aria_hidden="true")


def _stroked(outline: str) -> Markup:
    rounded = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    return _icon(outline, fill="none", stroke="currentColor", stroke_width=1.5, **rounded)


def marker(style: Style) -> Markup:
    """The mark that a class or a run has in the plots."""
    return _icon(_SHAPES[style.marker], fill=style.colour)


PLAY = _icon("M3.5 2v12L14 8z", fill="currentColor")
PAUSE = _icon("M3 2h3.5v12H3zM9.5 2H13v12H9.5z", fill="currentColor")
STEP = _icon("M2.5 3v10L10 8zM11 3h2v10h-2z", fill="currentColor")
RESET = _icon("M13.5 3v10L6 8zM3 3h2v10H3z", fill="currentColor")
SAVE = _stroked("M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11")
