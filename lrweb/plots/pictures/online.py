"""Stochastic optimisers: against batch ones at equal cost, and following a stream of rows."""

import math

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import problem
from lrweb.analysis.lab.race import hyperparameters, optimizer_named, race
from lrweb.analysis.lab.rule.running import most_steps, steps_in
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.optimizers.hyperparameters import Hyperparameters
from lrweb.core.optimizers.run import run
from lrweb.core.work import Progress, Work, reporting
from lrweb.plots.labels import optimizer_title, race_styles, run_title
from lrweb.plots.pictures.picture import HELD_OUT_ROWS, Axis, Dots, Line, Mark, Picture
from lrweb.plots.pictures.trials import Trial, described, trials
from lrweb.plots.theme import run_styles
from lrweb.settings.lab_optimizers import CUSTOM
from lrweb.translation import N_, Plural
from lrweb.wording import count, number, say

PASSES = (1, 3, 10, 30)
STREAMERS = ("sgd", "ftrl")
_SAMPLES = 20
_WINDOW = 100
_SHORTER_RULE = N_("This picture runs your rule many times, so it needs less work or fewer rates.")


@long_stage
def seeds(experiment: Experiment) -> Work[Picture]:
    """Each run of the race, from zero, on many samples, stopped after the same passes."""
    racers = yield from race(experiment)
    repeats = yield from trials(experiment, _SAMPLES)
    if not repeats:
        return Picture.needs(HELD_OUT_ROWS)
    if own_runs := sum(racer.optimizer == CUSTOM for racer in racers):
        rule, objective = experiment.settings.rule, (yield from problem(experiment)).objective
        most = most_steps(rule, objective, own_runs * len(repeats))
        if steps_in(PASSES[-1], rule, objective) > most:
            return Picture.needs(_SHORTER_RULE)
    right = np.empty((len(racers), len(repeats), len(PASSES)))
    for index, sample in np.ndindex(right.shape[:2]):
        progress = Progress("races", (index + sample / len(repeats)) / len(racers))
        work = _accuracies(repeats[sample], racers[index].optimizer, racers[index].run.rate)
        right[index, sample] = yield from reporting(work, progress)
    means = right.mean(axis=1)
    marks: list[Mark] = []
    facts: dict[str, float] = {}
    ends, styles = [], race_styles(racers)
    for index, racer in enumerate(racers):
        x = np.arange(len(PASSES)) + 0.7 * ((index + 0.5) / len(racers) - 0.5)
        style, title, y = styles[index], run_title(racer), means[index]
        marks += [
            Dots(np.tile(x, len(repeats)), 100 * right[index].ravel(), style, size=5, alpha=0.25),
            Line(x, 100 * y, style),
            Dots(x, 100 * y, style, title, size=10),
        ]
        ends.append(say("{run} goes from {a:percent} to {b:percent}", run=title, a=y[0], b=y[-1]))
        name = racer.optimizer.replace("-", "_")
        facts |= {f"{name}_{n}": mean for n, mean in zip(PASSES, y, strict=True)}
    over, runs = described(experiment, len(repeats)), say("; ").join(ends)
    return Picture(
        say("On new rows, averaged over {trials}: {runs}.", trials=over, runs=runs),
        Axis.of_names(say("Passes over the data"), map(str, PASSES)),
        Axis(say("Accuracy (%)")),
        marks,
        facts,
    )


def _accuracies(trial: Trial, optimizer: str, rate: float | None) -> Work[list[float]]:
    task, settings = (yield from problem(trial.experiment)), trial.experiment.settings
    # Batches do not fit a pass exactly, so they are taken one by one.
    batched = optimizer == "minibatch"
    per_pass = math.ceil(task.objective.design.n_rows / settings.batch_size) if batched else 1
    tuning = hyperparameters(trial.experiment.but(whole_passes=not batched), rate)
    start = np.zeros(task.objective.size)
    method = optimizer_named(trial.experiment, optimizer)
    steps = PASSES[-1] * per_pass
    if optimizer == CUSTOM:
        steps = steps_in(PASSES[-1], settings.rule, task.objective)
    path = yield from run(method, task.objective, start, steps, tuning)
    stops = path.coef[np.searchsorted(path.passes, PASSES, side="right") - 1]
    return [trial.predictions(task, coef).accuracy(settings.threshold) for coef in stops]


@long_stage
def _followers(experiment: Experiment) -> Work[tuple[Matrix, Matrix]]:
    """Streamers x rows: each row's loss before it is learnt from, and the nonzero weights after."""
    objective = (yield from problem(experiment.but(balance="none", nuclear=False))).objective
    terms, n_rows = objective.design.dense(), objective.design.n_rows
    tuning = Hyperparameters(next(iter(experiment.settings.rate), None), shuffle=False)
    losses, nonzero = [], []
    for name in STREAMERS:
        path = (yield from run(name, objective, np.zeros(objective.size), n_rows, tuning)).coef
        held = objective.by_output(path[np.minimum(np.arange(n_rows + 1), len(path) - 1)])
        eta = np.einsum("nkt,nt->kn", held[:-1], terms)
        losses.append(objective.loss.value(eta, objective.target).ravel())
        nonzero.append(np.sum(held[1:, :, 1:] != 0, axis=(1, 2), dtype=float))
    return np.array(losses), np.array(nonzero)


@long_stage
def stream(experiment: Experiment) -> Work[Picture]:
    losses, nonzero = yield from _followers(experiment)
    window = max(1, min(_WINDOW, len(losses[0]) // 8))
    means = [np.convolve(each, np.full(window, 1 / window), "valid") for each in losses]
    summary = say(
        "Each row is predicted, then learnt from, once. Average loss: {losses:list}.",
        losses=_for_each([number(each.mean()) for each in losses]),
    )
    label = say(Plural("Loss, last {n:count} row", "Loss, last {n:count} rows"), n=window)
    return _by_row(summary, label, means, losses, nonzero)


@long_stage
def stream_sparsity(experiment: Experiment) -> Work[Picture]:
    losses, nonzero = yield from _followers(experiment)
    kept = _for_each([count(each[-1]) for each in nonzero])
    summary = say("Weights that are not zero at the end: {kept:list}.", kept=kept)
    return _by_row(summary, say("Weights not zero"), list(nonzero), losses, nonzero)


def _for_each(figures: list[str]) -> list[str]:
    pairs = zip(figures, map(optimizer_title, STREAMERS), strict=True)
    return [say("{figure} for {run}", figure=figure, run=run) for figure, run in pairs]


def _by_row(summary: str, label: str, ys: list[Vector], losses: Matrix, nonzero: Matrix) -> Picture:
    seen, marks = np.arange(losses.shape[1]) + 1, []
    facts: dict[str, float] = {}
    for index, (name, style) in enumerate(zip(STREAMERS, run_styles(STREAMERS), strict=True)):
        y, kept, loss = ys[index], nonzero[index], losses[index].mean()
        marks.append(Line(seen[-len(y) :], y, style, optimizer_title(name), width=1.5))
        facts |= {f"{name}_nonzero": kept[-1], f"{name}_most": kept.max(), f"{name}_loss": loss}
    height = Axis(label, (0, 1.08 * max(1e-3, float(np.max(ys)))))
    return Picture(summary, Axis(say("Rows seen"), (0, len(seen))), height, marks, facts)
