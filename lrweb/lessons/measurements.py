"""The named quantities in which lessons state their claims and challenges."""

import math
from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.path import path
from lrweb.analysis.lab.race import Current, current
from lrweb.core.losses.log import sigmoid
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.work import finish
from lrweb.lessons.settings import LearnSettings
from lrweb.wording import short

_FUNCTIONS = {"len": len, "round": round, "short": short, "sigmoid": sigmoid} | {
    name: getattr(np, name)
    for name in ("abs", "all", "any", "diff", "exp", "log", "max", "mean", "min", "std", "sum")
}


class Measurements:
    """Of the model at the step shown. Each is of the training rows, unless it says otherwise.

    `drawn` gives the result behind a named plot, which this layer cannot reach by itself.
    """

    def __init__(self, experiment: Experiment, drawn: Callable[[str], Any], plot: str = "") -> None:
        self._experiment, self._drawn, self._plot = experiment, drawn, plot
        self.settings = cast(LearnSettings, experiment.settings)

    def showing(self, plot: str) -> "Measurements":
        """The same, with `shown` taken from this plot rather than the first."""
        return Measurements(self._experiment, self._drawn, plot)

    def evaluate(self, expression: str, **more: object) -> Any:
        """Expressions come only from the lessons' own files, never from a link or a visitor."""
        return eval(expression, {"__builtins__": {}, **_FUNCTIONS, **more}, self)  # type: ignore[arg-type]

    def __getitem__(self, name: str) -> Any:
        if name not in _DEFINITIONS and name not in dir(self):
            raise KeyError(name)
        return getattr(self, name)

    def __getattr__(self, name: str) -> Any:
        if name not in _DEFINITIONS:
            raise AttributeError(name)
        return _DEFINITIONS[name](self)

    @cached_property
    def now(self) -> Current:
        return finish(current(self._experiment))

    @cached_property
    def shown(self) -> Any:
        """The facts of the first plot, if it is a picture; otherwise its whole result."""
        result = self._drawn(self._plot or self.settings.plot[0])
        return SimpleNamespace(**result.facts) if hasattr(result, "facts") else result

    @property
    def table(self) -> Any:
        """The `WholeTable` model of an example, which the plots named `table-…` show."""
        from lrweb.analysis.lab.whole_table import whole_table  # most lessons do without it

        return finish(whole_table(self._experiment))

    def score(self, *features: float) -> float:
        row = np.array([features], dtype=float)
        return float(self.now.problem.linear_predictor(self.weights, row)[0])

    @property
    def cv_gap(self) -> float:
        """How far the cross-validated loss at this λ is above its lowest on the penalty's path."""
        losses = finish(path(self._experiment.exactly())).losses
        if losses is None or not self.strength:
            return math.inf
        here = np.interp(-np.log(self.strength), -np.log(losses.strengths), losses.mean)
        return float(here - losses.mean.min())

    def gap_after(self, steps: int, *but: str) -> float:
        """The smallest gap of any run after so many steps, bar the optimisers named."""
        racers = [racer for racer in self.now.racers if racer.optimizer not in but]
        losses = [float(racer.at(racer.run.losses, steps)) for racer in racers]
        return max(min(losses, default=float(self.runs[0].losses[0])) - self.best_cost, 0.0)

    @property
    def apart(self) -> float:
        """The most by which a weight differs between the first two runs, at any step."""
        if len(self.now.racers) < 2:
            return math.inf
        steps, racers = range(self.now.last + 1), self.now.racers[:2]
        paths = [[racer.at(racer.run.coef, step) for step in steps] for racer in racers]
        return float(np.abs(np.subtract(paths[0], paths[1])).max())

    @property
    def late_gap(self) -> float:
        """The largest gap during the last pass of the followed run."""
        run = self.now.racer.run
        return float(run.losses[run.passes >= run.passes[-1] - 1].max() - self.best_cost)

    @property
    def jitter(self) -> float:
        """The largest standard deviation of a weight over the last quarter of the followed run."""
        coef = self.now.racer.run.coef
        return float(coef[3 * len(coef) // 4 :].std(axis=0).max())

    @property
    def test(self) -> Predictions:
        if (predictions := self.now.test) is None:
            raise ValueError("These settings keep no rows for testing.")
        return predictions


_DEFINITIONS: dict[str, Callable[[Measurements], Any]] = {
    # The weights, the intercept first
    "weights": lambda m: m.now.weights,
    "b": lambda m: float(m.weights[0]),
    "w1": lambda m: float(m.weights[1]),
    "w2": lambda m: float(m.weights[2]),
    "weight_count": lambda m: len(m.weights),
    "kept": lambda m: [term for term, weight in enumerate(m.weights) if term and weight],
    "zeros": lambda m: m.weight_count - 1 - len(m.kept),
    # The fit. `loss` is log loss; `cost` is what is being minimised, the penalty included.
    "rows": lambda m: len(m.now.train.labels),
    "loss": lambda m: m.now.train.log_loss(),
    "accuracy": lambda m: m.now.train.accuracy(m.settings.threshold),
    "mistakes": lambda m: round(m.rows * (1 - m.accuracy)),
    "cost": lambda m: m.now.problem.objective.value(m.weights),
    "best_cost": lambda m: m.now.best.loss,
    "gap": lambda m: max(m.cost - m.best_cost, 0.0),
    # λ, also where cross-validation has chosen it
    "strength": lambda m: m.now.problem.objective.penalty.strength,
    # The steepest curvature over the flattest, at the optimum
    "condition": lambda m: float(np.linalg.cond(m.now.problem.objective.hessian(m.now.best.coef))),
    # The runs, each to its end
    "runs": lambda m: [racer.run for racer in m.now.racers],
    "gaps": lambda m: np.array([run.losses[-1] - m.best_cost for run in m.runs]),
    "steps": lambda m: [racer.last for racer in m.now.racers],
    "passes": lambda m: [float(run.passes[-1]) for run in m.runs],
    "endings": lambda m: [run.status.value for run in m.runs],
    # The test rows
    "test_loss": lambda m: m.test.log_loss(),
    "test_accuracy": lambda m: m.test.accuracy(m.settings.threshold),
    "auc": lambda m: m.test.auc(),
    "confusion": lambda m: m.test.ranking().confusion(m.settings.threshold),
    "recall": lambda m: m.confusion.recall or 0.0,
    "precision": lambda m: m.confusion.precision or 0.0,
}
