"""The regularisation path: each coefficient against λ, with the cross-validated loss."""

from dataclasses import dataclass

import numpy as np
from bokeh.models import Line, LinearAxis, MultiLine, Range1d, Scatter, VArea, VSpan

from lrweb.core.arrays import Matrix, Vector
from lrweb.plots.base import Plot, span
from lrweb.plots.theme import SLATE, series_style
from lrweb.translation import Plural
from lrweb.wording import paragraph, say

_NAMED = 6
_MOST_LINES = 120
_LONGEST_NAME = 22
_SUMMARY = Plural(
    "{n:count} coefficient for λ from {low:short} to {high:short}; λ is now {now:short}.",
    "{n:count} coefficients for λ from {low:short} to {high:short}; λ is now {now:short}.",
)


@dataclass(frozen=True)
class PathCurves:
    """`coefficients` is strengths x terms, without intercepts. `chosen` is the λ in use."""

    strengths: Vector
    coefficients: Matrix
    names: tuple[str, ...]
    chosen: float
    loss: Vector | None = None
    loss_error: Vector | None = None


class PathPlot(Plot):
    def __init__(self, y_label: str = "") -> None:
        labels = say("Penalty strength λ"), y_label or say("Weight")
        super().__init__(*labels, x_axis_type="log", x_range=Range1d(start=1e-4, end=1))
        self._loss_range = self.figure.extra_y_ranges["loss"] = Range1d()
        axis = LinearAxis(y_range_name="loss", axis_label=say("Cross-validated loss"))
        self.figure.add_layout(axis, "right")
        self.style_axis(axis)
        self._loss = self.add(VArea, y1="low", y2="high", fill_color="muted", fill_alpha=0.1)
        self.draw(self._loss, Line, line_dash=[5, 3], line_color="ink")
        self._best = self.add(Scatter, size=7, fill_color="paper", line_color="ink")
        for renderer in self.figure.renderers:
            renderer.y_range_name = "loss"
        self._lines = self.add(MultiLine, line_color="colour", line_width=1.8)
        self.hover(self._lines, {say("Term"): "@name"})
        self._chosen = self.add(VSpan, line_width=2, line_color="accent")

    def update(self, path: PathCurves) -> None:
        strengths = path.strengths
        sizes = np.abs(path.coefficients).max(axis=0)
        terms = np.argsort(-sizes, kind="stable")[:_MOST_LINES]
        styles = {int(term): series_style(i) for i, term in enumerate(np.sort(terms[:_NAMED]))}
        self._lines.show(
            xs=[strengths] * len(terms),
            ys=[path.coefficients[:, term].copy() for term in terms[::-1]],
            colour=[styles[t].colour if t in styles else SLATE + "66" for t in terms[::-1]],
            name=[path.names[term] for term in terms[::-1]],
        )
        self.key({path.names[term]: look for term, look in styles.items()}, "above", _LONGEST_NAME)
        self._chosen.show(x=[path.chosen] if path.chosen > 0 else [])
        marked = [*strengths, path.chosen or strengths[0]]
        self.frame(x=(min(marked) / 1.2, max(marked) * 1.2), y=span(path.coefficients, 0))
        low, high = strengths.min(), strengths.max()
        course = say(_SUMMARY, n=len(path.names), low=low, high=high, now=path.chosen)
        self.summary = paragraph(course, self._show_loss(path))

    def _show_loss(self, path: PathCurves) -> str:
        if path.loss is None or path.loss_error is None:
            self._loss.clear()
            self._best.clear()
            return ""
        low, high = path.loss - path.loss_error, path.loss + path.loss_error
        self._loss.show(x=path.strengths, y=path.loss, low=low, high=high)
        best = [int(path.loss.argmin())]
        (strength,) = path.strengths[best]
        self._best.show(x=path.strengths[best], y=path.loss[best])
        # Overfitted ends can cost a hundred times the best, which would flatten the valley.
        start, end = span(low[best], np.minimum(high, 4 * high[path.strengths.argmax()]), low.min())
        self._loss_range.update(start=start, end=end)
        return say("The cross-validated loss is lowest at λ = {at:short}.", at=strength)
