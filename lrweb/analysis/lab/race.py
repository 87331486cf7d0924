"""The optimisers' runs, and where they stand at the step shown."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrweb.analysis.lab.data.rows import Rows, rows
from lrweb.analysis.lab.data.terms import term_values
from lrweb.analysis.lab.experiment import Experiment, long_stage, stage
from lrweb.analysis.lab.optimum import Optimum, optimum
from lrweb.analysis.lab.problem import Problem, problem
from lrweb.analysis.lab.training import LARGEST_LOSS, is_nuclear
from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.core.families.base import Family
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.optimizers.catalogue import NO_CORNERS, OPTIMIZERS, Optimizer, why_not
from lrweb.core.optimizers.hyperparameters import Hyperparameters
from lrweb.core.optimizers.run import Run, run
from lrweb.core.work import Work
from lrweb.notices import Message, Refusal
from lrweb.settings.lab_optimizers import CUSTOM

MOST_RUNS = 16
# The Lab opens on blobs. From zero its boundary would only sharpen, where from a wrong line it
# swings into place; and at the usual rate the run would not arrive.
_OPENING_START = (0.0, -2.5, -3.5)
_OPENING_DESCENT = replace(OPTIMIZERS["gd"], rate=4.0)
_STEPS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Racer:
    optimizer: str
    run: Run
    test_losses: Vector | None
    has_twin: bool = False
    """Whether the same optimiser also runs at another rate."""
    idle: bool = False
    """With no optimiser ticked, a run of no steps holds the starting weights."""

    @property
    def last(self) -> int:
        return len(self.run.losses) - 1

    @property
    def stochastic(self) -> bool:
        return self.optimizer != CUSTOM and OPTIMIZERS[self.optimizer].stochastic

    def at(self, series: Matrix, step: float) -> Vector:
        """A series of this run at a step. Play glides between steps, so it may be fractional."""
        whole, part = divmod(min(step, self.last), 1)
        here: Vector = series[int(whole)]
        return here + part * (series[int(whole) + 1] - here) if part else here


@stage
def unsuitable(experiment: Experiment) -> dict[str, Message]:
    """The optimisers that make no sense with this loss and penalty, each with the reason."""
    settings = experiment.settings
    penalty = ""
    if settings.lambda_ != 0:
        penalty = "nuclear" if is_nuclear(experiment) else "l1" if settings.l1_ratio > 0 else ""
    reasons = {name: why_not(name, settings.loss, penalty) for name in OPTIMIZERS}
    # The right step at a penalty's corner differs from rule to rule, so none can be added for it.
    reasons[CUSTOM] = NO_CORNERS.get(penalty)
    if CUSTOM in settings.optimizer and not reasons[CUSTOM]:
        from lrweb.analysis.lab.rule.running import why_not_rule  # most visits do without it

        reasons[CUSTOM] = why_not_rule(settings.rule, settings.loss)
    return {name: why for name, why in reasons.items() if why}


def optimizer_named(experiment: Experiment, name: str) -> Optimizer:
    if name not in ("gd", CUSTOM):
        return OPTIMIZERS[name]
    descent = _OPENING_DESCENT if _is_opening_example(experiment) else OPTIMIZERS["gd"]
    if name == "gd":
        return descent
    from lrweb.analysis.lab.rule.running import optimizer_of

    return optimizer_of(experiment.settings.rule, descent)


def entrants(experiment: Experiment) -> list[tuple[str, float | None]]:
    """Each suitable optimiser at each rate. Gradient descent stands in if none is suitable."""
    settings, refused = experiment.settings, unsuitable(experiment)
    if not settings.optimizer:
        return []
    names = [name for name in settings.optimizer if name not in refused] or ["gd"]
    rates = {name: optimizer_named(experiment, name).rate and settings.rate for name in names}
    pairs = dict.fromkeys((name, rate) for name in names for rate in rates[name] or [None])
    if len(pairs) > MOST_RUNS:
        raise Refusal(Message("lab.many_runs", n=len(pairs), most=MOST_RUNS))
    return list(pairs)


def race(experiment: Experiment) -> Work[list[Racer]]:
    best = yield from optimum(experiment)
    return (yield from _race(experiment, best.exists is False))


@long_stage
def _race(experiment: Experiment, separated: bool) -> Work[list[Racer]]:
    task, settings = (yield from problem(experiment)), experiment.settings
    start = _start(experiment, task.objective.size)
    pairs = entrants(experiment)
    if not pairs:
        still = yield from run("gd", task.objective, start, steps=0)
        return [Racer("gd", still, _test_losses(task, still), idle=True)]
    if own_runs := sum(name == CUSTOM for name, _ in pairs):
        from lrweb.analysis.lab.rule.running import most_steps

        if settings.steps > (most := most_steps(settings.rule, task.objective, own_runs)):
            raise Refusal(Message("rule.much_work", most=most))
    racers = []
    for name, rate in pairs:
        chosen, tuning = optimizer_named(experiment, name), hyperparameters(experiment, rate)
        steps = yield from run(chosen, task.objective, start, settings.steps, tuning, separated)
        has_twin = sum(other == name for other, _ in pairs) > 1
        racers.append(Racer(name, steps, _test_losses(task, steps), has_twin))
    return racers


def hyperparameters(experiment: Experiment, rate: float | None) -> Hyperparameters:
    chosen = experiment.settings
    return Hyperparameters(
        rate, chosen.batch_size, chosen.shuffle, chosen.whole_passes, chosen.seed
    )


def _is_opening_example(experiment: Experiment) -> bool:
    settings = experiment.settings
    model = (settings.degree, settings.scaling, settings.loss)
    return settings.data == "blobs" and model == (1, "z", "log")


def _start(experiment: Experiment, size: int) -> Vector:
    settings = experiment.settings
    if (given := settings.start) is None:
        given = _OPENING_START if (settings.data, settings.loss) == ("blobs", "log") else ()
    start = np.zeros(size)
    start[: len(given)] = given[:size]
    return start


def _test_losses(task: Problem, steps: Run) -> Vector | None:
    if (objective := task.test_objective) is None:
        return None
    starts = range(0, len(steps.coef), _STEPS_AT_ONCE)
    with np.errstate(over="ignore"):
        losses = [objective.mean_loss(steps.coef[at : at + _STEPS_AT_ONCE]) for at in starts]
    return np.fmin(np.concatenate(losses), LARGEST_LOSS)


def followed(experiment: Experiment, racers: list[Racer]) -> Racer:
    return racers[experiment.settings.follow if experiment.settings.follow < len(racers) else 0]


@dataclass(frozen=True, eq=False)
class Current:
    """The model that the followed run has reached at the step shown."""

    problem: Problem
    rows: Rows
    racers: list[Racer]
    racer: Racer
    step: float
    weights: Vector
    """The coefficients, by the name that the manual gives them."""
    linear_predictor: Matrix
    best: Optimum

    @property
    def last(self) -> int:
        return max(racer.last for racer in self.racers)

    @property
    def family(self) -> Family:
        return self.problem.family

    @property
    def loss(self) -> float:
        """The objective, with its penalty."""
        return float(self.racer.at(self.racer.run.losses, self.step))

    @cached_property
    def probabilities(self) -> Matrix:
        return self.family.probabilities(self.linear_predictor)

    @property
    def train(self) -> Predictions:
        return self._predictions(self.rows.train)

    @property
    def test(self) -> Predictions | None:
        return self._predictions(self.rows.test) if self.rows.test.any() else None

    def wrong(self, threshold: float) -> Mask:
        return np.asarray(self.family.called(self.probabilities, threshold) != self.rows.labels)

    def _predictions(self, chosen: Mask) -> Predictions:
        return Predictions.of(self.probabilities[chosen], self.rows.labels[chosen])


@long_stage
def current(experiment: Experiment) -> Work[Current]:
    task, racers = (yield from problem(experiment)), (yield from race(experiment))
    racer, last = followed(experiment, racers), max(racer.last for racer in racers)
    step = last if experiment.settings.step is None else min(experiment.settings.step, last)
    coef = racer.at(racer.run.coef, step)
    eta = task.linear_predictor_of_terms(coef, term_values(experiment))
    best = yield from optimum(experiment)
    return Current(task, rows(experiment), racers, racer, step, coef, eta, best)
