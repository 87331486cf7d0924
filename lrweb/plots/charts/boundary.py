"""The rows, the probability field and the decision boundary. Rows can be edited by hand."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from bokeh.models import Line, MultiLine, Scatter
from bokeh.models.glyphs import Patches

from lrweb.analysis.lab.data.data_sets import OWN
from lrweb.analysis.lab.data.rows import Rows, rows, with_edit
from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.field import ProbabilityField, field, places
from lrweb.core.losses.log import logit, sigmoid
from lrweb.notices import Refusal
from lrweb.plots.charts.chart import Changes, Chart, Handles, Pointer
from lrweb.plots.charts.shaped import ShapedPlot
from lrweb.plots.contours import Contours, columns
from lrweb.plots.layer import Layer, RowMarks
from lrweb.plots.theme import Style, class_key, class_style
from lrweb.settings.lab import MOST_POINTS
from lrweb.settings.lab_fields import Point
from lrweb.translation import Plural
from lrweb.wording import paragraph, say

_SHADES = [logit(p) for p in (0.5, 0.6, 0.7, 0.8, 0.9)]
_RING = 14
_CROWDS = ((140, 1.0), (400, 0.8), (np.inf, 0.62))  # up to so many rows, marks of this size
_RING_INK = ((80, 0.6), (200, 0.3), (np.inf, 0.12))  # many rings would merge into a blot
_SIZES = {"circle": 8.5, "square": 7.5}  # pointed shapes need more, to look as large
_HELD = Plural(
    "The colours keep {n:count} other feature at the average.",
    "The colours keep {n:count} other features at the average.",
)


def handles(experiment: Experiment, view: ProbabilityField) -> Handles:
    return Handles() if experiment.settings.data == OWN else Handles(*places(view.now.rows))


def _rounded(view: ProbabilityField, pointer: Pointer) -> tuple[float, float]:
    """To about a pixel, which keeps links short."""
    window = view.term_grid.window
    pixels = (window.height * window.stretch / 300, window.height / 300)
    x, y = (-math.floor(math.log10(pixel)) for pixel in pixels)
    return round(pointer.x, x), round(pointer.y, y) if len(view.now.rows.names) > 1 else 0.0


def _edit(experiment: Experiment, points: list[Point]) -> Changes:
    if experiment.settings.data == OWN:
        raise Refusal(
            say("Rows of your own table cannot be edited, since a link would carry them.")
        )
    if len(points) > MOST_POINTS:
        raise Refusal(say("A link holds at most {n} points placed by hand.", n=MOST_POINTS))
    rows(experiment.then(points=points))  # refuses an edit that would leave a class empty
    return {"points": points}


def tap(experiment: Experiment, view: ProbabilityField, pointer: Pointer) -> Changes:
    """The tool is `move`, `relabel`, `remove`, or the code of the class to add."""
    data, points = view.now.rows, experiment.settings.points
    if pointer.tool.isdigit():
        return _edit(experiment, [*points, Point(*_rounded(view, pointer), int(pointer.tool))])
    row = pointer.handle
    if row is None or pointer.tool not in ("relabel", "remove"):
        return {}
    x, y = [*data.features[row, :2].tolist(), 0.0][:2]
    label = (int(data.labels[row]) + 1) % len(data.classes) if pointer.tool == "relabel" else None
    return _edit(experiment, with_edit(points, int(data.ids[row]), x, y, label))


def grab(
    experiment: Experiment, view: ProbabilityField, start: Pointer
) -> Callable[[Pointer], Changes] | None:
    if (row := start.handle) is None:
        return None
    points, data = experiment.settings.points, view.now.rows
    row_id, label = int(data.ids[row]), int(data.labels[row])
    return lambda pointer: _edit(
        experiment, with_edit(points, row_id, *_rounded(view, pointer), label)
    )


class BoundaryPlot(ShapedPlot):
    def __init__(self) -> None:
        super().__init__()
        self.figure.grid.visible = False
        self._shades = Layer(name="shades")
        shade = {"fill_color": "colour", "fill_alpha": "alpha", "line_color": None}
        self.draw(self._shades, Patches, **shade).level = "image"
        self._curve = self.add(Line, line_width=1.5, line_color="muted")
        self._boundary = self.add(MultiLine, "boundary", line_width=2, line_color="ink")
        self._wrong = Layer(name="wrong")
        self._ring = self.draw(self._wrong, Scatter, fill_color=None, line_color="ink").glyph
        self._train = RowMarks(self._draw_class, "train")
        self._test = RowMarks(partial(self._draw_class, hollow=True), "test")
        self._rows: Rows | None = None
        self._dots: list[tuple[Scatter, float]] = [(self._ring, _RING)]

    def _draw_class(self, layer: Layer, style: Style, hollow: bool = False) -> None:
        fill, line = ("paper", style.colour) if hollow else (style.colour, "paper")
        dots = self.draw(layer, Scatter, marker=style.marker, fill_color=fill, line_color=line)
        dots.glyph.line_width = 1.5 if hollow else 0.75
        dots.level = "underlay"  # crowded rows would hide the boundary
        self._dots.append((dots.glyph, _SIZES.get(style.marker, 9.5) - (2 if hollow else 0)))

    def update(self, view: ProbabilityField) -> None:
        data, grid = view.now.rows, view.term_grid
        x, y = places(data)
        if data is not self._rows:
            self._rows = data
            for marks, chosen in ((self._train, data.train), (self._test, data.test)):
                marks.show(data.labels[chosen], x=x[chosen], y=y[chosen])
            crowding = next(scale for most, scale in _CROWDS if len(x) <= most)
            for dot, size in self._dots:
                dot.size = size * crowding
            self.key(class_key(data.classes), "above")
        self.label(data.names[0], _y_label(view))
        self.shape(grid.window, fill=True)
        self._wrong.show(x=x[view.wrong], y=y[view.wrong])
        self._ring.line_alpha = next(ink for most, ink in _RING_INK if view.wrong.sum() <= most)
        self._show_field(view)
        if len(data.names) == 1 and view.now.family.has_threshold:
            self._curve.show(x=grid.xs, y=sigmoid(view.leads[1, 0]))
        else:
            self._curve.clear()
        extent = say("{n:count} rows in {classes} classes.", n=len(x), classes=len(data.classes))
        self.summary = paragraph(extent, _accuracy(view))

    def _show_field(self, view: ProbabilityField) -> None:
        maps = [Contours(view.term_grid.xs, view.term_grid.ys, leads) for leads in view.leads]
        shades = _SHADES[::2] if view.now.family.per_class else _SHADES
        bands = list(zip(shades, [*shades[1:], np.inf], strict=True))
        alphas = np.linspace(0.03, 0.2, len(bands)).tolist()
        self._shades.show(
            **columns([each.between(low, high) for each in maps for low, high in bands]),
            colour=[class_style(code).colour for code in range(len(maps)) for _ in bands],
            alpha=alphas * len(maps),
        )
        self._boundary.show(**columns([line for m in maps[1:] for line in m.lines([view.cut])]))


def _y_label(view: ProbabilityField) -> str:
    data = view.now.rows
    if len(data.names) > 1:
        return data.names[1]
    chances = view.now.family.has_threshold and view.now.problem.gives_chances
    return f"P({data.classes[1]})" if chances else say("Class")


def _accuracy(view: ProbabilityField) -> str:
    test = view.now.rows.test
    train = 1 - view.wrong[~test].mean()
    if not test.any():
        return say("Right on {train:percent} of training rows.", train=train)
    return say(
        "Right on {train:percent} of training rows, {test:percent} of test rows (hollow).",
        train=train,
        test=1 - view.wrong[test].mean(),
    )


def _caption(view: ProbabilityField) -> str:
    unseen = len(view.now.rows.names) - 2
    marks = say(
        "Mistakes are ringed, and equal rows are spread out."
        if view.now.rows.fan.any()
        else "Mistakes are ringed, and deeper colour is surer."
    )
    return paragraph(_accuracy(view), marks, unseen > 0 and say(_HELD, n=unseen))


CHART = Chart(field, BoundaryPlot, _caption, tap, grab, handles, "points")
