"""The one palette: a class or an optimiser keeps its colour and shape in every plot."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from lrweb.settings.lab_optimizers import OPTIMIZER_CHOICES

FONT = "-apple-system, BlinkMacSystemFont, Segoe UI, Inter, Roboto, system-ui, sans-serif"

Tone = Literal["ink", "muted", "rule", "grid", "paper", "accent"]
_TONES: dict[Tone, tuple[str, str]] = {
    "ink": ("#1c2026", "#e7e9ec"),
    "muted": ("#5a626e", "#a0a8b4"),
    "rule": ("#c6c9cf", "#4b525d"),
    "grid": ("#eff0f2", "#282c33"),
    "paper": ("#ffffff", "#1c1f24"),
    "accent": ("#4550c4", "#9aa5ff"),
}
LIGHT = {tone: light for tone, (light, _) in _TONES.items()}
DARK = {tone: dark for tone, (_, dark) in _TONES.items()}


class Style(NamedTuple):
    """How one series looks. The shape tells it apart for those who cannot tell the colours."""

    colour: str
    marker: str = "circle"


# Hues after Okabe and Ito, moved to a middle lightness that shows on white and on near-black.
BLUE, ORANGE, GREEN, ROSE = "#2f83d6", "#e8821a", "#0d9f7b", "#d6508b"
VIOLET, GOLD, SKY, SLATE = "#8659dd", "#b39500", "#35b0dd", "#7c8798"

SYMBOLS = {
    "circle": "●",
    "triangle": "▲",
    "square": "■",
    "diamond": "◆",
    "inverted_triangle": "▼",
    "plus": "✚",
    "star": "★",
}
"""Bokeh's markers, each with the character that stands for it in a key."""

_MARKERS = tuple(SYMBOLS)
_CLASS_COLOURS = (BLUE, ORANGE, GREEN, ROSE, VIOLET, GOLD, SKY, SLATE)
MOST_CLASSES = len(_CLASS_COLOURS)
_SERIES_COLOURS = (VIOLET, GREEN, ROSE, GOLD, SKY, ORANGE, SLATE, BLUE)


def class_style(code: int) -> Style:
    """The look of a class: 0 is the negative one, 1 the positive."""
    return Style(_CLASS_COLOURS[code % len(_CLASS_COLOURS)], _MARKERS[code % len(_MARKERS)])


def class_key(classes: Sequence[str]) -> dict[str, Style]:
    """As many of the classes as have a colour of their own."""
    return {name: class_style(code) for code, name in enumerate(classes[:MOST_CLASSES])}


def series_style(index: int) -> Style:
    """The look of any other series, such as a term or a method; the classes' colours come last."""
    return Style(_SERIES_COLOURS[index % len(_SERIES_COLOURS)], _MARKERS[index % len(_MARKERS)])


NEUTRAL = Style(SLATE)
FIRST, SECOND, THIRD = map(series_style, range(3))


def run_styles(optimisers: Sequence[str]) -> list[Style]:
    """Each optimiser's own look, or a spare one where an earlier run already has its colour."""
    styles: list[Style] = []
    for name in optimisers:
        taken = {style.colour for style in styles}
        choices = map(series_style, (OPTIMIZER_CHOICES[name].style, *range(len(_SERIES_COLOURS))))
        free = next((style for style in choices if style.colour not in taken), None)
        styles.append(free or series_style(len(styles)))
    return styles
