"""What the weight of the first feature means: its odds ratio, its interval, and a confounder."""

import numpy as np

from lrweb.analysis.lab.data.rows import rows
from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.core.arrays import Indices, Matrix
from lrweb.core.design.matrix import Design
from lrweb.core.families.catalogue import family_for
from lrweb.core.inference.wald import Wald
from lrweb.core.losses.log import sigmoid
from lrweb.core.objective import Objective
from lrweb.core.solvers.likelihood import Estimate, maximum_likelihood
from lrweb.core.work import Work
from lrweb.data.generators.catalogue import GENERATORS
from lrweb.plots.pictures.picture import Axis, Dots, Line, Mark, Picture
from lrweb.plots.theme import FIRST, NEUTRAL, THIRD, series_style
from lrweb.translation import N_
from lrweb.wording import say

_SAMPLES = 100
_FURTHEST = 8.0
_POPULATION = 50_000


@long_stage
def risk_ratio(experiment: Experiment) -> Work[Picture]:
    name = rows(experiment).names[0]
    if (fit := (yield from _own_fit(experiment))) is None:
        return Picture.needs(N_("This picture needs two classes that overlap."))
    odds_ratio = np.exp(fit.coefficients[1])
    before = np.linspace(0, 1, 101)
    ratios = odds_ratio / (1 + before * (odds_ratio - 1))
    summary = say(
        "One more unit of {name} always multiplies the odds by {ratio:number}. "
        "It multiplies the probability by nearly that only where the outcome is rare.",
        name=name,
        ratio=odds_ratio,
    )
    return Picture(
        summary,
        Axis(say("Probability before one more unit of {name}", name=name), (0, 1)),
        Axis(say("Multiplied by"), (0, 1.35 * max(odds_ratio, 1))),
        [
            Line.guide([0, 1], 1),
            Line([0, 1], odds_ratio, FIRST, say("odds ratio")),
            Line(before, ratios, THIRD, say("risk ratio")),
        ],
    )


@long_stage
def coverage(experiment: Experiment) -> Work[Picture]:
    """The seeds run on from the experiment's own, so the first interval is its own sample's."""
    settings, truth = experiment.settings, (yield from _true_odds_ratio(experiment))
    if truth is None:
        return Picture.needs(N_("This picture needs made-up data with two classes that overlap."))
    bounds, draw = [], GENERATORS[settings.data].draw
    for offset in range(_SAMPLES // 10 if experiment.draft else _SAMPLES):
        sample = draw(settings.seed + offset, settings.size, settings.noise, settings.share)
        fit = yield from _fit(*sample)
        # A sample whose classes separate rules nothing out.
        bounds.append(fit.intervals[1] if fit else np.array([-np.inf, np.inf]))
    low, high = np.exp(np.clip(bounds, -_FURTHEST, _FURTHEST)).T
    holds, study = (low <= truth) & (truth <= high), np.arange(1, len(low) + 1)
    kinds = [(holds, NEUTRAL, say("contains the true value")), (~holds, THIRD, say("misses it"))]
    intervals = [
        Line.upright(study[kind], low[kind], high[kind], style=style, label=label)
        for kind, style, label in kinds
    ]
    summary = say(
        "{covered} of {n} studies give a 95% interval that contains the true odds ratio, "
        "{truth:number} (the dashed line).",
        covered=holds.sum(),
        n=len(holds),
        truth=truth,
    )
    return Picture(
        summary,
        Axis(say("Study"), (-1, _SAMPLES + 2)),
        Axis(say("Odds ratio for {name}", name=rows(experiment).names[0]), (0, 2.6 * truth)),
        [*intervals, Line.guide([-1, _SAMPLES + 2], truth, FIRST)],
        {"truth": truth, "covered": holds.sum(), "low": low[0], "high": high[0]}
        | {"width": float(np.median(high - low))},
    )


@long_stage
def confounder(experiment: Experiment) -> Work[Picture]:
    """The first feature's effect by itself, and within thirds of the second feature."""
    data = rows(experiment)
    alone = yield from _fit(data.features[data.train, :1], data.labels[data.train])
    together = yield from _own_fit(experiment)
    if len(data.names) != 2 or alone is None or together is None:
        return Picture.needs(N_("This picture needs two features, and two classes that overlap."))
    cause, other = data.features.T
    crude, adjusted = alone.coefficients, together.coefficients
    grid = np.linspace(cause.min(), cause.max(), 60)
    overall = Line(grid, sigmoid(crude[0] + crude[1] * grid), label=say("all"), width=4)
    marks: list[Mark] = [overall]
    levels = N_("low {name}"), N_("middle {name}"), N_("high {name}")
    for index, third in enumerate(np.array_split(other.argsort(kind="stable"), 3)):
        style = series_style(index)
        grid = np.linspace(cause[third].min(), cause[third].max(), 40)
        eta = adjusted[0] + adjusted[1] * grid + adjusted[2] * other[third].mean()
        marks.append(Line(grid, sigmoid(eta), style, say(levels[index], name=data.names[1])))
        marks.append(Dots(cause[third], 1.1 * data.labels[third] - 0.05, style, size=5, alpha=0.4))
    facts = {"crude": np.exp(crude[1]), "adjusted": np.exp(adjusted[1])}
    summary = say(
        "The odds ratio for {name} is {crude:number} by itself, and {adjusted:number} at a fixed "
        "{other}.",
        name=data.names[0],
        other=data.names[1],
        **facts,
    )
    height = Axis(say("Probability of {name}", name=data.classes[1]), (-0.1, 1.1))
    return Picture(summary, Axis(data.names[0]), height, marks, facts)


@long_stage
def _own_fit(experiment: Experiment) -> Work[Wald | None]:
    data = rows(experiment)
    return (yield from _fit(data.features[data.train], data.labels[data.train]))


@long_stage
def _true_odds_ratio(experiment: Experiment) -> Work[float | None]:
    """From a sample so large that its own error is too small to see."""
    settings = experiment.settings
    if settings.data not in GENERATORS:
        return None
    population = GENERATORS[settings.data].draw(0, _POPULATION, settings.noise, settings.share)
    fit = yield from _fit(*population)
    return float(np.exp(fit.coefficients[1])) if fit else None


def _fit(features: Matrix, labels: Indices) -> Work[Wald | None]:
    """None unless there are two classes that overlap."""
    if not family_for(int(labels.max()) + 1).has_threshold:
        return None
    design = Design.standardized(list(features.T), len(labels))
    objective = Objective(design, labels.astype(float))
    estimate = yield from maximum_likelihood(objective)
    if not isinstance(estimate, Estimate):
        return None
    return Wald.of(objective, estimate.coef, estimate.covariance)
