"""The objective over a plane of weights, with the runs' paths across it."""

import math
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.optimum import Optimum, optimum
from lrweb.analysis.lab.plane import Plane
from lrweb.analysis.lab.problem import Problem, problem
from lrweb.analysis.lab.race import Current, current, followed, race
from lrweb.analysis.lab.training import LARGEST_LOSS, family
from lrweb.analysis.lab.window import Window
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet
from lrweb.core.work import Progress, Work

# Row losses to evaluate for a draft and for a finished surface, and the grids that may take.
_BUDGETS = {True: (45_000, 13, 25), False: (1_500_000, 35, 61)}
_LOSSES_AT_ONCE = 60_000
_POINTS_FOR_PLANE = 24
_DOMINANT_SHARE = 0.8
_NARROW = 20.0  # a valley's curvature across, over that along
_RIM = 0.2  # how far the loss should rise on each side of a relief
_USUAL_WEIGHT = 2.5
_PARTS = 12  # each side of a relief's grid is cut into a multiple of these


@dataclass(frozen=True, eq=False)
class LossGrid:
    """`loss + penalty`, each rows x columns, is the objective's value at the grid's places."""

    plane: Plane
    window: Window
    places: Matrix
    loss: Matrix
    penalty: Matrix


@dataclass(frozen=True, eq=False)
class Framing:
    """All that stays the same from step to step."""

    loss_grid: LossGrid
    best: Optimum
    anchor: Vector
    """The weights that the plane passes through: the optimum or, without one, a run's end."""
    paths: list[Matrix]
    touching: tuple[float, float] | None
    """The loss and the penalty at the optimum, whose two contours touch there."""


@dataclass(frozen=True, eq=False)
class Surface:
    framing: Framing
    now: Current


@long_stage
def loss_grid(
    experiment: Experiment, plane: Plane, window: Window, focus: tuple[float, float], angle: float
) -> Work[LossGrid]:
    objective = (yield from problem(experiment)).objective
    cost = objective.design.n_rows * objective.loss.outputs * (1 + objective.design.n_terms / 40)
    budget, fewest, most = _BUDGETS[experiment.draft]
    count = min(max(int(math.sqrt(budget / cost)), fewest), most)
    if experiment.settings.surface == "3d":
        lines = (
            np.linspace(*ends, round(count / _PARTS) * _PARTS + 1) for ends in (window.x, window.y)
        )
        places = np.stack(np.meshgrid(*lines), axis=-1)
    elif angle:
        places = window.turned_grid(count, focus, angle)
    else:
        xs, ys = window.grid(count, focus)
        if not objective.penalty.is_smooth:  # keeps the diamond's corners sharp
            xs, ys = np.union1d(xs, [0.0]), np.union1d(ys, [0.0])
        places = np.stack(np.meshgrid(xs, ys), axis=-1)
    coef = plane.coef_at(places.reshape(-1, 2))
    pieces = []
    for piece in np.array_split(coef, math.ceil(len(coef) * cost / _LOSSES_AT_ONCE)):
        with np.errstate(over="ignore", invalid="ignore"):
            pieces.append([objective.mean_loss(piece), objective.penalty_value(piece)])
        yield Progress("surface")
    loss, penalty = np.fmin(np.hstack(pieces), LARGEST_LOSS).reshape(2, *places.shape[:2])
    return LossGrid(plane, window, places, loss, penalty)


@long_stage
def framing(experiment: Experiment) -> Work[Framing]:
    task, racers = (yield from problem(experiment)), (yield from race(experiment))
    best = yield from optimum(experiment)
    runs = [racer.run.coef for racer in racers]
    anchor = best.coef
    if not best.exists:
        leader = followed(experiment, racers).run
        anchor = leader.coef[leader.losses.argmin()]
    near = [_within_reach(coef, anchor) for coef in runs]
    plane = _plane(experiment, task, anchor, near)
    objective, centre = task.objective, plane.shadow(anchor)
    framed = [centre[None], *map(plane.shadow, near)]
    touching = None
    if objective.penalty.strength > 0 and best.exists:
        touching = float(objective.mean_loss(anchor)), float(objective.penalty_value(anchor))
        framed.append(_constraint_corners(objective, plane, centre))
    window = _window(np.vstack(framed), centre, _units(objective, plane))
    if experiment.settings.surface == "3d":
        window = _roomier(window, centre, plane.axes @ objective.hessian(anchor) @ plane.axes.T)
    angle = _valley_angle(objective, plane, window, anchor) if best.exists else 0.0
    grid = yield from loss_grid(experiment, plane, window, (centre[0], centre[1]), angle)
    return Framing(grid, best, anchor, [plane.shadow(coef) for coef in runs], touching)


@long_stage
def surface(experiment: Experiment) -> Work[Surface]:
    return Surface((yield from framing(experiment)), (yield from current(experiment)))


def is_likelihood(experiment: Experiment) -> bool:
    """Whether the loss is minus the logarithm of one."""
    return experiment.settings.loss == "log" and family(experiment).joint


def _roomier(window: Window, centre: Vector, curvature: Matrix) -> Window:
    """A relief ends at its frame, so that must hold enough of every side to show a bowl."""
    low, high = np.transpose([window.x, window.y])
    spans = high - low
    with np.errstate(all="ignore"):
        reach = np.sqrt(2 * _RIM / np.diag(curvature))
    # Level ground would ask for so much that the paths were lost in it.
    most = np.clip(_USUAL_WEIGHT, 0.6 * spans, 3 * spans)
    reach = np.fmax(np.fmin(reach, most), 0.4 * spans)
    low, high = np.minimum(low, centre - reach), np.maximum(high, centre + reach)
    spans = high - low
    # The box is square, and a round bowl should stay round.
    more = (np.minimum(spans.max(), 3 * spans) - spans) / 2 * (window.stretch == 1)
    low, spans = low - more, spans + 2 * more
    low, spans = low - spans / _PARTS / 2, spans * (1 + 1 / _PARTS)  # room for the shift below
    # A line of every grid runs through the lowest point, however narrow its valley.
    low = centre - np.round((centre - low) / spans * _PARTS) * spans / _PARTS
    x, y = np.transpose([low, low + spans]).tolist()
    return Window((x[0], x[1]), (y[0], y[1]), window.stretch)


def _valley_angle(objective: Objective, plane: Plane, window: Window, lowest: Vector) -> float:
    """A grid that crosses a narrow valley at a slant makes false hollows along its floor."""
    axes = plane.axes * [[window.stretch], [1]]
    curvature = axes @ objective.hessian(lowest) @ axes.T
    if not objective.penalty.is_smooth or not np.isfinite(curvature).all():
        return 0.0
    (gentle, steep), directions = np.linalg.eigh(curvature)
    return math.atan2(*directions[::-1, 0]) if steep > _NARROW * abs(gentle) else 0.0


def _within_reach(coef: Matrix, anchor: Vector) -> Matrix:
    """A run without the steps that fly so far off that framing them would hide the valley."""
    distances = np.abs(coef - anchor).max(axis=1)
    return np.compress(distances <= 4 * max(distances[0], 1.0), coef, axis=0)


def _plane(experiment: Experiment, task: Problem, anchor: Vector, runs: list[Matrix]) -> Plane:
    choice, size = experiment.settings.plane, len(anchor)
    if isinstance(choice, tuple) and max(choice) < size:
        return Plane.of_pair(anchor, (choice[0], choice[1]))
    if size == 2:
        return Plane.of_pair(anchor, (0, 1))
    if choice != "paths" and (pair := _telling_pair(task.objective, anchor)):
        return Plane.of_pair(anchor, pair)
    # Early steps are the long ones, so they are sampled more closely.
    picks = [np.geomspace(1, len(run), _POINTS_FOR_PLANE).astype(np.intp) - 1 for run in runs]
    points = [run[np.unique(pick)] for run, pick in zip(runs, picks, strict=True)]
    return Plane.holding(anchor, np.vstack(points))


def _telling_pair(objective: Objective, anchor: Vector) -> tuple[int, int] | None:
    """The two weights that move the scores most, unless no two tell the story by themselves."""
    values, outputs = objective.design.dense(), objective.loss.outputs
    spreads = np.tile(values.std(axis=0), outputs)
    slopes = np.flatnonzero(np.arange(len(anchor)) % objective.design.n_terms)
    effects = (anchor * spreads)[slopes] ** 2
    # Of the weights that a lasso holds at zero, the one pulled hardest is the next to leave.
    pulls = np.abs(objective.value_and_gradient(anchor)[1])[slopes]
    largest = np.lexsort((-pulls, -effects))[:2]
    first, second = sorted(slopes[largest].tolist())
    # A penalty's shape is only a diamond or a circle along two of the weights that it acts on.
    if objective.penalty.strength > 0:
        return first, second
    # A term far from zero drags the intercept along, so a cut that holds it misses the paths.
    off_centre = (np.abs(values.mean(axis=0)) > values.std(axis=0))[1:].any()
    dominant = effects[largest].sum() >= _DOMINANT_SHARE * effects.sum()
    return (first, second) if dominant and not off_centre else None


def _constraint_corners(objective: Objective, plane: Plane, centre: Vector) -> Matrix:
    if plane.pair is None or not isinstance(objective.penalty, ElasticNet):
        return centre[None]
    penalised = np.array(plane.pair) % objective.design.n_terms > 0
    radius = np.linalg.norm(centre[penalised], 2 - objective.penalty.l1_ratio)
    return np.where(penalised, [[-radius], [radius]], centre)


def _units(objective: Objective, plane: Plane) -> Vector:
    """The size of the term along each axis. Tilted axes mix terms, so theirs count as equal."""
    if plane.pair is None:
        return np.ones(2)
    values = objective.design.dense()[:, np.array(plane.pair) % objective.design.n_terms]
    sizes = np.sqrt((values**2).mean(axis=0))
    return np.where(sizes > 0, sizes, 1.0)


def _window(points: Matrix, centre: Vector, units: Vector) -> Window:
    """A frame on a coarse lattice, so that a small change of path leaves the surface alone."""
    low, high = points.min(axis=0), points.max(axis=0)
    # Stretching an axis along which little happens would make a bowl a valley, or a valley a bowl.
    spans = high - low
    widest = spans.max()
    least = np.clip((spans * units).max() / units / 2, widest / 50, widest / 2)
    spans = np.maximum(spans, np.maximum(least, 1e-3))
    if spans.max() < 0.1 * np.abs(centre).max() or spans.max() == 1e-3:
        spans = np.full(2, max(np.abs(centre).max(), 1.0))  # a run that starts at the optimum
    unit = 2.0 ** np.floor(np.log2(spans / 5))
    low, high = np.minimum(low, centre - spans / 4), np.maximum(high, centre + spans / 4)
    corners = np.array([np.floor(low / unit), np.ceil(high / unit)]) * unit
    return Window.around(corners[:, 0], corners[:, 1], margin=0.06)
