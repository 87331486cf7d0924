"""The loss along one weight, and what scaling does to gradient descent."""

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import problem
from lrweb.analysis.lab.race import current
from lrweb.analysis.lab.training import unpenalised
from lrweb.core.arrays import Vector
from lrweb.core.objective import Objective
from lrweb.core.optimizers.hyperparameters import Hyperparameters
from lrweb.core.optimizers.optimum import optimum
from lrweb.core.optimizers.run import Run, run
from lrweb.core.work import Progress, Work
from lrweb.plots.labels import coef_labels
from lrweb.plots.pictures.picture import Axis, Dots, Line, Picture
from lrweb.plots.theme import FIRST, series_style
from lrweb.settings.lab import LabSettings
from lrweb.translation import N_, Plural
from lrweb.wording import paragraph, say

_SMALLEST_GAP = 1e-10
_MOST_STEPS = 300
_BOLDNESS = (1.0, 1.8, 3.0, 4.5)
_VALLEYS = Plural(
    "The surface seen from the side, with the best b for each w: {n:count} valley.",
    "The surface seen from the side, with the best b for each w: {n:count} valleys.",
)


@long_stage
def loss_slice(experiment: Experiment) -> Work[Picture]:
    """The loss by slope, each with its best intercept, so that every dip is a true valley."""
    now = yield from current(experiment)
    if now.problem.objective.size != 2:
        return Picture.needs(N_("This picture needs one feature, two classes and degree 1."))
    slopes, floor = yield from _profile(experiment)
    dips = (floor[1:-1] < floor[:-2] - 1e-9) & (floor[1:-1] < floor[2:] - 1e-9)
    low, high = floor.min(), min(floor.max(), 1.5 * floor.min() + 0.15)
    room = 0.08 * (high - low) + 1e-6
    dot = say("The dot is where descent stands, at {loss:number}.", loss=now.loss)
    return Picture(
        paragraph(say(_VALLEYS, n=dips.sum()), dot),
        Axis(coef_labels(now.problem)[1], (slopes[0], slopes[-1])),
        Axis(say("Loss"), (low - room, high + room)),
        [
            Line(slopes, np.minimum(floor, 100 * high), FIRST),
            Dots(now.weights[1], min(now.loss, 100 * high), FIRST, size=12),
        ],
        {"valleys": int(dips.sum()), "lowest": float(low)},
    )


@long_stage
def _profile(experiment: Experiment) -> Work[tuple[Vector, Vector]]:
    objective = (yield from problem(experiment)).objective
    inputs = objective.design.dense()[:, 1]
    unit = 1 / (inputs.std() or 1.0)
    best = float(np.clip((yield from optimum(objective)).coef[1] / unit, -40, 40))
    # Crowded near zero, where a far group of rows can make a very narrow valley.
    ends = np.arcsinh([min(-4.0, 1.6 * best), max(4.0, 1.6 * best)])
    slopes = unit * np.sinh(np.linspace(ends[0], ends[1], 80))
    floor = []
    for some in np.array_split(slopes, 8):
        yield Progress("valley")
        floor.append(_over_intercepts(objective, some, inputs))
    return slopes, np.concatenate(floor)


def _over_intercepts(objective: Objective, slopes: Vector, inputs: Vector) -> Vector:
    """The lowest value for each slope, by ever finer grids: the loss need not be convex."""
    middle, reach = -slopes * inputs.mean(), 4 + np.abs(slopes) * np.ptp(inputs) / 2
    for _ in range(5):
        intercepts = middle[:, None] + reach[:, None] * np.linspace(-1, 1, 15)
        values = objective.values(np.stack(np.broadcast_arrays(intercepts, slopes[:, None]), -1))
        middle, reach = intercepts[np.arange(len(slopes)), values.argmin(axis=1)], reach / 7
    return np.asarray(values.min(axis=1))


@long_stage
def scalings(experiment: Experiment) -> Work[Picture]:
    runs, lowest = yield from _descents(experiment)
    names = LabSettings.param["scaling"].titles
    gaps = {name: np.maximum(each.losses - lowest, _SMALLEST_GAP) for name, each in runs.items()}
    heights = {name: np.log10(gap) for name, gap in gaps.items()}
    widths = {name: 3.5 if name == experiment.settings.scaling else 1.5 for name in runs}
    rates = [say("{scaling}, {rate:short2}", scaling=names[n], rate=runs[n].rate) for n in runs]
    used = say("The rates used: {rates}.", rates=say("; ").join(rates))
    return Picture(
        paragraph(say("Gradient descent under each scaling. Lower is better."), used),
        Axis(say("Step")),
        Axis.of_decades(say("Gap to lowest loss"), np.concatenate(list(heights.values()))),
        [
            Line(np.arange(len(y)), y, series_style(index), names[name], width=widths[name])
            for index, (name, y) in enumerate(heights.items())
        ],
        {f"{name}_gap".replace("-", "_"): gap[-1] for name, gap in gaps.items()},
    )


@long_stage
def _descents(experiment: Experiment) -> Work[tuple[dict[str, Run], float]]:
    """Unpenalised, since only then do all scalings share one lowest loss."""
    runs, steps = {}, min(experiment.settings.steps, _MOST_STEPS)
    for name in ("none", "max", "mean-max", "mean-range", "z"):
        scaled = experiment.but(scaling=name, standardize=True, loss="log")
        objective = yield from unpenalised(scaled)
        runs[name] = yield from _best_descent(objective, steps)
    lowest = (yield from optimum(objective)).value
    return runs, min(lowest, *(each.losses.min() for each in runs.values()))


def _best_descent(objective: Objective, steps: int) -> Work[Run]:
    """The best of a few rates, in proportion to the sharpest curvature at the start."""
    start = np.zeros(objective.size)
    sharpest = np.linalg.eigvalsh(objective.hessian(start))[-1]
    tries = []
    for boldness in _BOLDNESS:
        tuning = Hyperparameters(float(f"{boldness / sharpest:.2g}"))
        tries.append((yield from run("gd", objective, start, steps, tuning)))
    # A rate that ever climbs above the start is lucky rather than suitable.
    return min(tries, key=lambda each: (each.losses.max(), len(each.losses), each.losses[-1]))
