"""Too simple or too flexible: errors by degree and by amount of data, and unsteady boundaries."""

from dataclasses import replace

import numpy as np

from lrweb.analysis.lab.data.rows import rows
from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import Problem, problem
from lrweb.analysis.lab.training import balanced, family
from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.losses.log import logit
from lrweb.core.optimizers.optimum import optimum
from lrweb.core.sampling.cases import Cases
from lrweb.core.sampling.folds import stratified_share
from lrweb.core.work import Progress, Work, reporting
from lrweb.notices import Refusal
from lrweb.plots.contours import Contours
from lrweb.plots.pictures.picture import HELD_OUT_ROWS, Axis, Dots, Line, Mark, Picture
from lrweb.plots.pictures.trials import CLOSE_ENOUGH, Trial, described, is_made_up, trials
from lrweb.plots.theme import FIRST, SECOND
from lrweb.settings.lab import LabSettings
from lrweb.translation import N_
from lrweb.wording import count, say

_SAMPLES, _BOUNDARIES = 8, 12
_SIZES = 20 * 2 ** np.arange(7)
_GRID = 48


@long_stage
def degrees(experiment: Experiment) -> Work[Picture]:
    errors, samples = yield from _errors_by_degree(experiment)
    if not samples:
        return Picture.needs(HELD_OUT_ROWS)
    x, best = np.arange(1.0, len(errors) + 1), int(errors[:, 1].argmin())
    summary = say(
        "Averaged over {trials}, test error is lowest at degree {degree}, with {error:percent}.",
        trials=described(experiment, samples),
        degree=best + 1,
        error=errors[best, 1],
    )
    axis = Axis(say("Polynomial degree"), ticks={degree: count(degree) for degree in x})
    return _learning_curves(summary, axis, x, experiment.settings.degree, x, errors)


@long_stage
def _errors_by_degree(experiment: Experiment) -> Work[tuple[Matrix, int]]:
    repeats = yield from trials(experiment, _SAMPLES)
    highest = LabSettings.param["degree"].bounds[1]
    errors = np.zeros((highest, 2))
    for index in range(highest):
        progress = Progress("degrees", index / highest)
        for trial in repeats:
            try:
                task, coef = yield from reporting(trial.fit(degree=index + 1), progress)
            except Refusal:
                if index == 0:
                    raise
                return errors[:index], len(repeats)  # Higher degrees have too many weights.
            errors[index] += _errors(trial, rows(trial.experiment).train, task, coef) / len(repeats)
    return errors, len(repeats)


@long_stage
def sizes(experiment: Experiment) -> Work[Picture]:
    counts, errors, samples = yield from _errors_by_size(experiment)
    if not samples:
        return Picture.needs(HELD_OUT_ROWS)
    x, own = np.log2(counts), np.log2(rows(experiment).train.sum())
    summary = say(
        "Averaged over {trials}, test error is {first:percent} with {fewest:count} training rows "
        "and {last:percent} with {most:count}.",
        trials=described(experiment, samples),
        first=errors[0, 1],
        fewest=counts[0],
        last=errors[-1, 1],
        most=counts[-1],
    )
    axis = Axis(say("Training rows"), ticks=dict(zip(x, map(count, counts), strict=True)))
    return _learning_curves(summary, axis, x, own, counts, errors)


@long_stage
def _errors_by_size(experiment: Experiment) -> Work[tuple[Vector, Matrix, int]]:
    plenty = {"size": int(_SIZES[-1]), "test_share": 0.0} if is_made_up(experiment) else {}
    repeats = yield from trials(experiment, _SAMPLES, **plenty)
    most = int(rows(repeats[0].experiment).train.sum()) if repeats else 0
    counts = np.append(_SIZES[0.7 * most > _SIZES], most).astype(float)
    errors = np.zeros((len(counts), 2))
    for index, size in enumerate(counts):
        progress = Progress("sizes", index / len(counts))
        for trial in repeats:
            found = yield from reporting(_errors_on(trial, size), progress)
            errors[index] += found / len(repeats)
    return counts, errors, len(repeats)


def _errors_on(trial: Trial, size: float) -> Work[Vector]:
    """Training and test error of a fit to about `size` of the training rows."""
    experiment = trial.experiment
    task, data = (yield from problem(experiment)), rows(experiment)
    train = Cases(np.flatnonzero(data.train), np.ones(data.train.sum()))
    part = stratified_share(train, data.labels, size / train.total, experiment.settings.seed).rows
    values = task.terms.of(data.features[part])
    objective = yield from balanced(experiment, values, data.labels[part])
    fit = yield from optimum(replace(objective, penalty=task.objective.penalty), CLOSE_ENOUGH)
    return _errors(trial, part, task, fit.coef)


@long_stage
def resamples(experiment: Experiment) -> Work[Picture]:
    data = rows(experiment)
    if not family(experiment).has_threshold or len(data.names) < 2:
        return Picture.needs(N_("This picture needs two classes and at least two features."))
    repeats = yield from trials(experiment, _BOUNDARIES)
    if not repeats:
        return Picture.needs(HELD_OUT_ROWS)
    x, y = data.features[:, 0], data.features[:, 1]
    xs, ys = (v.min() + (np.ptp(v) or 1.0) * np.linspace(-0.06, 1.06, _GRID) for v in (x, y))
    grid = np.tile(data.features.mean(axis=0), (_GRID**2, 1))
    grid[:, :2] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    cut = logit(experiment.settings.threshold)
    marks: list[Mark] = [*Dots.by_class(x, y, data.labels, size=5, alpha=0.45)]
    calls = []
    for done, trial in enumerate(repeats):
        progress = Progress("samples", done / len(repeats))
        task, coef = yield from reporting(trial.fit(), progress)
        heights = (task.linear_predictor(coef, grid) - cut).reshape(_GRID, _GRID)
        across, up = Contours(xs, ys, heights).broken_line([0.0]).T
        marks.append(Line(across, up, FIRST, alpha=0.55, width=1.25))
        calls.append(task.linear_predictor(coef, data.features) >= cut)
    votes = np.mean(calls, axis=0)
    disputed = float(np.mean((votes > 0) & (votes < 1)))
    summary = say(
        "The boundaries from {trials}. They disagree about {share:percent} of the rows drawn here.",
        trials=described(experiment, len(repeats)),
        share=disputed,
    )
    return Picture(
        summary,
        Axis(data.names[0], (xs[0], xs[-1])),
        Axis(data.names[1], (ys[0], ys[-1])),
        marks,
        {"disputed": disputed, "outvoted": float(np.mean((votes > 0.5) != data.labels))},
    )


def _errors(trial: Trial, seen: Indices | Mask, task: Problem, coef: Vector) -> Vector:
    """The error on the rows that a fit has seen, and on the trial's unseen ones."""
    data, threshold = rows(trial.experiment), trial.experiment.settings.threshold
    both = replace(trial, features=data.features[seen], labels=data.labels[seen]), trial
    return np.array([1 - each.predictions(task, coef).accuracy(threshold) for each in both])


def _learning_curves(
    summary: str, axis: Axis, x: Vector, own: float, values: Vector, errors: Matrix
) -> Picture:
    """The errors for each of `values`, drawn at `x`. A guide marks the experiment's `own`."""
    marks: list[Mark] = [Line.guide(own, [0, 100])]
    facts: dict[str, float] = {}
    kinds = ("train", FIRST, say("training")), ("test", SECOND, say("test"))
    for y, (name, style, label) in zip(errors.T, kinds, strict=True):
        marks += [Line(x, 100 * y, style, label), Dots(x, 100 * y, style, label)]
        facts |= {f"{name}_error_{at:.0f}": error for at, error in zip(values, y, strict=True)}
    top = 110 * max(float(errors.max()), 0.01)
    return Picture(summary, axis, Axis(say("Error (% of rows)"), (-0.03 * top, top)), marks, facts)
