"""The objective's contours, with each run's path. A click sets the start."""

import math

import numpy as np
from bokeh.models import MultiLine, Scatter, Segment
from bokeh.models.glyphs import Patches

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.problem import Problem
from lrweb.analysis.lab.surface import Framing, LossGrid, Surface, surface
from lrweb.analysis.lab.window import Window
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.optimizers.run import Status
from lrweb.plots.base import marks
from lrweb.plots.charts.chart import Changes, Chart, Pointer
from lrweb.plots.charts.shaped import ShapedPlot
from lrweb.plots.contours import Contours, columns
from lrweb.plots.labels import coef_labels, coef_symbols, race_key, race_styles
from lrweb.translation import N_
from lrweb.wording import paragraph, say

_WATER = "#4f86b8"
_LEVELS = (np.arange(1, 13) / 9) ** 2.4  # shares of the climb from the bottom to the frame
MOST_DOTS = 300
_SHADING = {
    True: N_("Bluer is lower loss; ☆ is the lowest point."),
    False: N_("Bluer is lower loss; there is no lowest point."),
    None: N_("Bluer is lower loss."),
}
_TOUCHING = N_(
    "At the lowest point ☆, the penalty's limit (solid) touches a loss contour (dashed)."
)


class SurfacePlot(ShapedPlot):
    def __init__(self) -> None:
        super().__init__()
        self.figure.grid.visible = False
        # Keeping the shape changes the ticks after the axis is measured, and they may grow wider.
        self.figure.min_border_left = 62
        water = {"fill_color": _WATER, "fill_alpha": "alpha", "line_color": None}
        self._bands = self.add(Patches, "bands", **water)
        self._contours = self.add(MultiLine, "contours", line_color=_WATER, line_alpha=0.4)
        self._constraint = self.add(MultiLine, "constraint", line_width=1.5, line_color="ink")
        self._touched = self.add(MultiLine, line_dash=[5, 3], line_color="ink")
        self._paths = self.add(MultiLine, "paths", line_color="colour", line_width=1.75)
        self._dots = self.add(Scatter, size=4.5, fill_color="colour", line_color=None)
        self.hover(self._dots, {say("Step"): "@step", say("Loss"): "@loss{0.0000}"})
        hollow = {"fill_color": "paper", "line_color": "ink", "line_width": 1.25}
        self._landmarks = self.add(Scatter, "landmarks", marker="marker", size="size", **hollow)
        self._arrow = self.add(
            Segment, "gradient", line_width=1.5, line_color="ink", x1="x", y1="y"
        )
        tip = {"marker": "triangle", "size": 8, "angle": "angle"}
        self.draw(self._arrow, Scatter, fill_color="ink", line_color=None, **tip)
        self._heads = self.add_markers("heads", size=9)
        self._grid: LossGrid | None = None

    def update(self, view: Surface) -> None:
        framing, now = view.framing, view.now
        grid = framing.loss_grid
        if grid is not self._grid:
            self._grid = grid
            self._show_grid(framing)
            self.label(*axis_titles(grid, now.problem))
        shown = 2 if framing.best.exists else 1
        places = np.array([framing.paths[0][0], grid.plane.shadow(framing.anchor)])[:shown]
        self._landmarks.show(**_xy(places), marker=["circle", "star"][:shown], size=[8, 23][:shown])
        self._show_runs(view)
        self.key(race_key(now.racers), "above")
        self.summary = summary(view)

    def _show_grid(self, framing: Framing) -> None:
        grid = framing.loss_grid
        heights, (xs, ys) = grid.loss + grid.penalty, np.moveaxis(grid.places, -1, 0)
        levels = _levels(grid, heights)
        contours = Contours(xs, ys, heights)
        bands = zip([-np.inf, *levels], levels, strict=False)
        self._bands.show(
            **columns([contours.between(low, high) for low, high in bands]),
            alpha=np.linspace(0.42, 0.01, len(levels)),
        )
        self._contours.show(**columns(contours.lines(levels)))
        layers = ((self._touched, grid.loss), (self._constraint, grid.penalty))
        for index, (layer, part) in enumerate(layers):
            level = [framing.touching[index]] if framing.touching else []
            layer.show(**columns(Contours(xs, ys, part).lines(level) if level else []))
        self.shape(grid.window)

    def _show_runs(self, view: Surface) -> None:
        now, window = view.now, view.framing.loss_grid.window
        styles = race_styles(now.racers)
        runs = list(zip(now.racers, view.framing.paths, strict=True))
        heads = np.array([racer.at(path, now.step) for racer, path in runs])
        walked = [path[: int(now.step) + 1] for _, path in runs]
        lines = [np.vstack([path, head]) for path, head in zip(walked, heads, strict=True)]
        self._paths.show(
            **columns([_bounded(line, window) for line in lines]),
            colour=[style.colour for style in styles],
        )
        self._heads.show(**_xy(_bounded(heads, window)), **marks(styles))
        counts = [min(len(path), MOST_DOTS // len(runs)) for path in walked]
        dotted = list(zip(runs, styles, counts, strict=True))
        self._dots.show(
            **_xy(_bounded(np.vstack([path[:n] for (_, path), _, n in dotted]), window)),
            colour=[style.colour for _, style, n in dotted for _ in range(n)],
            step=np.concatenate([np.arange(n, dtype=float) for n in counts]),
            loss=np.concatenate([racer.run.losses[:n] for (racer, _), _, n in dotted]),
        )
        self._show_arrow(view, _bounded(heads, window)[now.racers.index(now.racer)])

    def _show_arrow(self, view: Surface, head: Vector) -> None:
        """Against the gradient. It shrinks as the ground levels out, and never leaves the plot."""
        grid, racer = view.framing.loss_grid, view.now.racer
        gradients = (racer.at(racer.run.gradients, view.now.step), racer.run.gradients[0])
        on_screen = -np.array(gradients) @ grid.plane.axes.T / [grid.window.stretch, 1]
        slope, first = np.hypot(*on_screen.T)
        length = 0.3 * math.sqrt(slope / max(first, slope)) if slope else 0.0
        # At the corner of a penalty, a run can come to rest where the loss still slopes.
        arrived = racer.run.status is Status.CONVERGED and view.now.step >= racer.last
        if arrived or length < 0.04:
            self._arrow.clear()
            return
        x, y = on_screen[0] / slope * length * grid.window.height
        self._arrow.show(
            x0=head[:1],
            y0=head[1:],
            x=head[:1] + x * grid.window.stretch,
            y=head[1:] + y,
            angle=[math.atan2(y, x) - math.pi / 2],
        )


def _xy(points: Matrix) -> dict[str, Vector]:
    return {"x": points[:, 0].copy(), "y": points[:, 1].copy()}


def _bounded(points: Matrix, window: Window) -> Matrix:
    """Pulls points that are far out of sight nearer, along their bearing, so a canvas can draw."""
    middle = np.array([sum(window.x), sum(window.y)]) / 2
    far = np.abs((points - middle) / [window.stretch, 1]).max(axis=1, keepdims=True)
    limit = 1000 * window.height
    return np.where(far > limit, middle + (points - middle) * limit / np.fmax(far, limit), points)


def _levels(grid: LossGrid, heights: Matrix) -> list[float]:
    near, far = np.transpose([grid.window.x, grid.window.y])
    inside = ((grid.places >= near) & (grid.places <= far)).all(axis=-1)
    low, high = heights.min(), np.quantile(heights[inside] if inside.any() else heights, 0.97)
    return sorted(set((low + (high - low) * _LEVELS).tolist()))


def axis_titles(grid: LossGrid, task: Problem) -> tuple[str, str]:
    if (pair := grid.plane.pair) is None:
        return say("Along the paths"), say("Across the paths")
    labels = coef_labels(task)
    return labels[pair[0]], labels[pair[1]]


def summary(view: Surface) -> str:
    return say(
        "At step {step} the loss is {loss:number4}; the lowest is {lowest:number4}."
        if view.framing.best.exists
        else "At step {step} the loss is {loss:number4}.",
        step=int(view.now.step),
        loss=view.now.loss,
        lowest=view.framing.best.loss,
    )


def _caption(view: Surface) -> str:
    lead = _TOUCHING if view.framing.touching else _SHADING[view.framing.best.exists]
    held = what_is_held(view, N_("The colours are for {symbol} = {value:number}."))
    return paragraph(say(lead), held)


def _invitation(view: Surface) -> str:
    return say("Click to start elsewhere.")


def what_is_held(view: Surface, if_one: str) -> str:
    """What two axes leave out of a model with more weights."""
    framing, symbols = view.framing, coef_symbols(view.now.problem)
    pair = framing.loss_grid.plane.pair
    if pair is None:
        return say("This is a slanted slice through all {n} weights.", n=len(symbols))
    held = [index for index in range(len(symbols)) if index not in pair]
    if len(held) > 1 and framing.best.exists:
        return say("The other {n} weights are held at their best.", n=len(held))
    if len(held) > 1:
        return say("The other {n} weights are held at the run's best step.", n=len(held))
    if held:
        symbol, value = symbols[held[0]], framing.anchor[held[0]]
        return say(if_one, symbol=symbol, value=value)
    return say("Arrows point downhill.")


def start_at(grid: LossGrid, x: float, y: float) -> Changes:
    start = grid.plane.coef_at(np.array([x, y]))
    return {"start": tuple(float(f"{weight:.4g}") for weight in start)}


def _tap(experiment: Experiment, view: Surface, pointer: Pointer) -> Changes:
    return start_at(view.framing.loss_grid, pointer.x, pointer.y)


def _relief(experiment: Experiment) -> str | None:
    return "surface" if experiment.settings.surface == "3d" else None


CHART = Chart(
    surface, SurfacePlot, _caption, _tap, sets="start", invitation=_invitation, relief=_relief
)
