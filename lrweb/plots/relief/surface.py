"""The loss's bowl or the likelihood's hill, with each run's path laid on it."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import Problem, problem
from lrweb.analysis.lab.surface import Surface, framing, is_likelihood, surface
from lrweb.core.arrays import Mask, Matrix
from lrweb.core.work import Work, finish
from lrweb.plots.base import round_numbers
from lrweb.plots.charts.chart import Changes, Pointer
from lrweb.plots.charts.surface import MOST_DOTS, axis_titles, start_at, summary, what_is_held
from lrweb.plots.labels import decade_label, race_key, race_styles
from lrweb.plots.relief.plot import CHALK, NIGHT, Relief
from lrweb.plots.relief.scene import BoxAxis, Pins, Scene, Terrain, Trail, in_box, on_floor
from lrweb.plots.relief.turning import relief_chart
from lrweb.plots.theme import SLATE, Style
from lrweb.translation import N_
from lrweb.wording import paragraph, say

Heights = tuple[Callable[[Matrix], Matrix], BoxAxis, Mapping[float, str]]

# From the best fit to the worst: bluer is better, as in the flat view.
_COLOURS = ("#3a6fd0", "#4ba3e3", "#7fd3e0", "#c4ecd9", "#fbf0c8", "#ffd3a1")
_BOWL = dict(zip((0, 0.035, 0.13, 0.3, 0.58, 1), _COLOURS, strict=True))
_HILL = dict(zip((0, 0.2, 0.48, 0.78, 1), _COLOURS[-2::-1], strict=True))
_FEW_ROWS = 30  # the likelihood of more is a needle on a plain
_NEEDLE = 0.01  # the share of the ground on which a hill stands
_EXPLODING = 25  # the greatest loss over the median
_PIECE, _MOST_PIECES = 0.03, 2000


@long_stage
def terrain(experiment: Experiment) -> Work[Terrain]:
    grid, task = (yield from framing(experiment)).loss_grid, (yield from problem(experiment))
    losses, hill = grid.loss + grid.penalty, _is_hill(experiment)
    rise, height, colours = _hill(losses, task) if hill else _bowl(losses)
    x, y = map(BoxAxis.over, axis_titles(grid, task), (grid.window.x, grid.window.y))
    shares = np.linspace(0.08, 0.94, 9) if hill else np.linspace(0.1, 0.95, 10) ** 2
    ordered = np.sort(losses, axis=None)[:: -1 if hill else 1]
    levels = np.interp(shares, rise(ordered), ordered).tolist()
    return Terrain(losses, rise, (x, y, height), colours, levels)


def _is_hill(experiment: Experiment) -> bool:
    return experiment.settings.height == "likelihood" and is_likelihood(experiment)


def _bowl(losses: Matrix) -> Heights:
    low, high = float(losses.min()), float(losses.max())
    if high < _EXPLODING * max(float(np.median(losses)), 1):
        span = high - low or 1.0
        axis = BoxAxis.over(say("Loss"), (low, low + span), 0.0)
        return lambda loss: (loss - low) / span, axis, _BOWL
    least = max(low, 1e-3)
    bottom, top = np.log10([least, high]).tolist()
    powers = round_numbers(bottom, top, 5, least=1)
    ticks = {(power - bottom) / (top - bottom): decade_label(int(power)) for power in powers}
    axis = BoxAxis(say("Loss (log scale)"), ticks)
    return lambda loss: (np.log10(np.fmax(loss, least)) - bottom) / (top - bottom), axis, _BOWL


def _hill(losses: Matrix, task: Problem) -> Heights:
    objective, low = task.objective, float(losses.min())
    penalised = objective.penalty.strength > 0
    if objective.total_weight <= _FEW_ROWS and objective.sample_weight is None:
        rows, title = objective.total_weight, say("Penalised L" if penalised else "Likelihood")
    else:
        rows, title = 1.0, say("Penalised L per row" if penalised else "Likelihood per row")
    # As shares of the greatest, which may be too small a number to divide by.
    foot = min(round(float(np.exp(rows * (low - losses.max()))), 3), 0.999)
    axis = BoxAxis.over(title, (foot * math.exp(-rows * low), math.exp(-rows * low)), 0.0)
    return lambda loss: (np.exp(rows * np.fmin(low - loss, 1)) - foot) / (1 - foot), axis, _HILL


@long_stage
def scene(experiment: Experiment) -> Work[Scene]:
    view, ground = (yield from surface(experiment)), (yield from terrain(experiment))
    now, grid = view.now, view.framing.loss_grid

    def pins(places: Matrix, style: Style, size: float, outline: str = CHALK) -> Pins:
        return Pins(ground.on(places[_inside(places)]), style, size, outline)

    paths = [in_box(grid.window, path) for path in view.framing.paths]
    trails, dots, heads, steps = [], [], [], []
    for racer, path, style in zip(now.racers, paths, race_styles(now.racers), strict=True):
        walked, head = path[: int(now.step) + 1], racer.at(path, now.step)[None]
        trails.append(Trail(ground.on(_in_pieces(np.vstack([walked, head]))), style.colour, 2.0))
        shown = np.flatnonzero(_inside(walked[: MOST_DOTS // len(paths)]))
        dots.append(pins(_apart(walked[shown]), Style(style.colour), 4, style.colour))
        steps.append(np.column_stack([ground.on(walked[shown]), shown, racer.run.losses[shown]]))
        heads.append(pins(head, style, 9))
    landmarks = [pins(paths[0][:1], Style(CHALK), 8, NIGHT)]
    best = in_box(grid.window, grid.plane.shadow(view.framing.anchor[None]))
    if view.framing.best.exists:
        landmarks.append(pins(best, Style(CHALK, "star"), 22, NIGHT))
        plumb = np.linspace(landmarks[-1].points[0], on_floor(best)[0], 40)
        trails.append(Trail(plumb, SLATE, 1.0, lying=False))
    caveat, hill, heights = _caveat(view), _is_hill(experiment), ground.rise(ground.values)
    if hill and (heights > 0.1).mean() < _NEEDLE:
        caveat = paragraph(say("The hill is too narrow to draw well: try the bowl."), caveat)
    return Scene(
        ground,
        trails,
        [*dots, *landmarks, *heads],
        race_key(now.racers),
        paragraph(caveat or _lead(view, hill), say("Drag to turn it.")),
        summary(view),
        uphill=heights,
        focus=best[0],
        title=say("Likelihood") if hill else "",
        footnote=caveat,
        steps=np.vstack(steps),
    )


def _inside(places: Matrix) -> Mask:
    return np.asarray(np.abs(places).max(axis=1) <= 1)


def _apart(steps: Matrix) -> Matrix:
    """Without those whose dots would merge into a thick line."""
    lengths = np.hypot(*np.diff(steps, axis=0, prepend=steps[:1]).T)
    return np.compress(lengths > 2 * _PIECE, steps, axis=0)


def _in_pieces(path: Matrix) -> Matrix:
    """Steps cut so short that they follow the ground, with a gap wherever they leave the box."""
    # A place far out of sight comes nearer along its bearing.
    path = path / np.fmax(np.abs(path).max(axis=1, keepdims=True) / 20, 1)
    lengths = np.hypot(*np.diff(path, axis=0).T)
    pieces = np.ceil(lengths / max(_PIECE, lengths.sum() / _MOST_PIECES))
    reached = np.append(0, np.cumsum(pieces))
    places = np.column_stack([np.interp(np.arange(reached[-1] + 1), reached, x) for x in path.T])
    return np.where(_inside(places)[:, None], places, np.nan)


def _caveat(view: Surface) -> str:
    """With more than two weights, a run is not on the slice that is drawn."""
    if len(view.now.weights) == 2:
        return ""
    shadow = say("A path is a shadow on this slice: its height is not its loss.")
    return paragraph(shadow, what_is_held(view, N_("Here {symbol} = {value:number}.")))


def _lead(view: Surface, hill: bool) -> str:
    if not view.framing.best.exists:
        return say("Higher is likelier." if hill else "Lower is a better fit.")
    return say("Higher is likelier; ☆ is the top." if hill else "Lower is better; ☆ is the bottom.")


def _tap(experiment: Experiment, shown: Relief, pointer: Pointer) -> Changes:
    if (place := shown.sight.place_at(pointer.x, pointer.y)) is None:
        return {}
    grid = finish(framing(experiment.then(draft=True))).loss_grid
    low, high = np.transpose([grid.window.x, grid.window.y])
    return start_at(grid, *(low + (place + 1) / 2 * (high - low)))


CHART = relief_chart(scene, "surface", _tap)
