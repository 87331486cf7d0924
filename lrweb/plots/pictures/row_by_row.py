"""From a score to a probability, and from a probability to a loss."""

import math
from collections.abc import Callable

import numpy as np

from lrweb.analysis.lab.data.terms import Terms, term_values
from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.race import Current, current
from lrweb.core.arrays import Indices, Vector
from lrweb.core.losses.catalogue import LOSSES
from lrweb.core.losses.log import LogLoss, sigmoid
from lrweb.core.losses.margin import signs
from lrweb.core.work import Work
from lrweb.plots.charts.chart import Compute
from lrweb.plots.pictures.picture import TWO_CLASSES, Axis, Dots, Line, Mark, Note, Picture
from lrweb.plots.theme import FIRST, NEUTRAL, class_style, series_style
from lrweb.settings.lab import LabSettings
from lrweb.translation import N_
from lrweb.wording import fixed, paragraph, percent, say, short

_IN_WORDS = {
    0: N_("no chance, {p:percent}"),
    0.25: N_("unlikely, {p:percent}"),
    0.5: N_("even, {p:percent}"),
    0.75: N_("likely, {p:percent}"),
    0.95: N_("very likely, {p:percent}"),
}
_ODDS_REACH = 3
_MOST_NUMBERED = 14


def _of_two_classes(draw: Callable[[Experiment, Current], Picture]) -> Compute[Picture]:
    """A stage that draws the model at the step shown, if it gives each row a single score."""

    @long_stage
    def picture(experiment: Experiment) -> Work[Picture]:
        now = yield from current(experiment)
        return draw(experiment, now) if now.family.has_threshold else Picture.needs(TWO_CLASSES)

    return picture


def _training_rows(now: Current) -> tuple[Vector, Indices]:
    return now.linear_predictor[now.rows.train], now.rows.labels[now.rows.train]


@_of_two_classes
def squash(experiment: Experiment, now: Current) -> Picture:
    eta, labels = _training_rows(now)
    reach = 1.05 * max(6.0, float(np.abs(eta).max()))
    grid = np.concatenate([[-reach], np.linspace(-8, 8, 81), [reach]]).clip(-reach, reach)
    mistakes = int(((eta >= 0) != labels).sum())
    wrong = say("The step function gets {n} of {rows:count} rows wrong.", n=mistakes, rows=len(eta))
    return Picture(
        paragraph(say("Each row sits on the sigmoid at its score."), wrong),
        Axis(say("Score z"), (-reach, reach)),
        Axis("", (-0.05, 1.05), {p: say(words, p=p) for p, words in _IN_WORDS.items()}),
        [
            Line([-reach, 0, 0, reach], [0, 0, 1, 1], NEUTRAL, say("step"), width=1.5, dashed=True),
            Line(grid, sigmoid(grid), FIRST, say("sigmoid")),
            *Dots.by_class(eta, sigmoid(eta), labels, now.rows.classes),
        ],
    )


@_of_two_classes
def odds(experiment: Experiment, now: Current) -> Picture:
    """Three rulers side by side, with the rows above them."""
    labels, places = now.rows.labels, np.arange(-_ODDS_REACH, _ODDS_REACH + 1.0)
    readings = {
        say("probability"): [percent(chance) for chance in sigmoid(places)],
        say("odds"): [short(ratio, 2) for ratio in np.exp(places)],
        say("log-odds"): [short(score) for score in places],
    }
    edge = _ODDS_REACH + 0.5
    x = now.linear_predictor.clip(-edge, edge)
    marks: list[Mark | Note] = [*Dots.by_class(x, 3 + 0.5 * labels, labels)]
    for height, texts in enumerate(readings.values()):
        marks.append(Line([-edge, edge], height, width=1.5))
        marks.append(Line.upright(places, height, height + 0.12))
        marks += [Note(at, height + 0.33, text) for at, text in zip(places, texts, strict=True)]
    names = dict(zip([0, 1, 2, 3, 3.5], [*readings, *now.rows.classes], strict=True))
    return Picture(
        say("Adding 1 to the log-odds multiplies the odds by 2.72. Far rows sit at the ends."),
        Axis("", (-edge - 0.15, edge + 0.15), {}),
        Axis("", (-0.3, 3.8), names),
        marks,
        grid=False,
    )


@_of_two_classes
def likelihood(experiment: Experiment, now: Current) -> Picture:
    """A stem for each row, as long as the probability given to what happened."""
    data, (eta, labels) = now.rows, _training_rows(now)
    lone = len(data.names) == 1 and experiment.settings.degree == 1
    x, chances = term_values(experiment)[data.train, 0] if lone else eta, sigmoid(eta)
    room = 0.05 * (np.ptp(x) or 1.0)
    grid = np.linspace(x.min() - room, x.max() + room, 121)
    along = now.problem.linear_predictor_of_terms(now.weights, grid[:, None]) if lone else grid
    marks: list[Mark | Note] = [Line(grid, sigmoid(along), FIRST)]
    marks += Dots.by_class(x, chances, labels)
    for code, name in enumerate(data.classes):
        looks = {"style": class_style(code), "label": name, "width": 3 if len(x) < 60 else 1}
        marks.append(Line.upright(x[labels == code], 1 - code, chances[labels == code], **looks))
    if len(x) <= _MOST_NUMBERED:
        marks += _numbers(x, sigmoid(signs(labels.astype(float)) * eta), labels)
    total = -float(LogLoss().value(eta, labels.astype(float)).sum())
    product = say(
        "Their product, the likelihood, is {likelihood:number}."
        if total > -700
        else "Their product, the likelihood, is too small for a computer to hold.",
        likelihood=math.exp(total),
    )
    return Picture(
        paragraph(say("Each stem is the probability of what happened."), product),
        Axis(_input_label(now.problem.terms) if lone else say("Score z"), (grid[0], grid[-1])),
        Axis(f"p ({data.classes[1]})", (-0.28, 1.28), {p: short(p) for p in (0, 0.5, 1)}),
        marks,
        {"likelihood": math.exp(total), "log_likelihood": total},
    )


def _input_label(terms: Terms) -> str:
    """Names the x that the weight multiplies, which after scaling is not the feature itself."""
    name, centre, scale = terms.names[0], terms.centre[0], terms.scale[0]
    if (centre, scale) == (0, 1):
        return name
    one = centre + scale
    return say("x ({name}: 0 is {zero:short2}, 1 is {one:short2})", name=name, zero=centre, one=one)


def _numbers(x: Vector, given: Vector, labels: Indices) -> list[Note]:
    """Each stem's length at its foot, on two lines in turn so that neighbours do not touch."""
    notes = []
    for code, (foot, outwards) in enumerate([(1.08, 0.12), (-0.08, -0.12)]):
        own = [row for row in x.argsort() if labels[row] == code]
        notes += [
            Note(x[row], foot + turn % 2 * outwards, fixed(given[row], 2))
            for turn, row in enumerate(own)
        ]
    return notes


@_of_two_classes
def row_loss(experiment: Experiment, now: Current) -> Picture:
    data, (eta, labels) = now.rows, _training_rows(now)
    losses, grid = LogLoss().value(eta, labels.astype(float)), sigmoid(np.linspace(-6, 6, 121))
    facts = {"cost": float(losses.mean()), "worst": float(losses.max())}
    return Picture(
        paragraph(
            say("A row's loss is the height of its own class's curve."),
            say("The largest is {worst:number}, and the average is {cost:number}.", **facts),
        ),
        Axis(f"p ({data.classes[1]})", (-0.02, 1.02)),
        Axis(say("Loss of a row"), (-0.1, 5)),
        [
            Line(grid, -np.log(1 - grid), class_style(0), f"{data.classes[0]}: −ln(1 − p)"),
            Line(grid, -np.log(grid), class_style(1), f"{data.classes[1]}: −ln p"),
            *Dots.by_class(sigmoid(eta), losses.clip(max=6), labels),
        ],
        facts,
    )


@_of_two_classes
def margins(experiment: Experiment, now: Current) -> Picture:
    """The chosen loss, beside the count of mistakes and log loss."""
    chosen, titles = experiment.settings.loss, LabSettings.param["loss"].titles
    eta, labels = _training_rows(now)
    found, grid = signs(labels.astype(float)) * eta, np.linspace(-3, 4, 141)
    marks: list[Mark] = [Line([-3, 0, 0, 4], [1, 1, 0, 0], NEUTRAL, say("Zero-one"), width=1.5)]
    for index, (name, loss) in enumerate(LOSSES.items()):
        if name in ("log", chosen):
            curve, width = loss.value(grid, np.ones(1)), 3.5 if name == chosen else 1.25
            marks.append(Line(grid, curve, series_style(index), titles[name], width=width))
    shown = (found >= grid[0]) & (found <= grid[-1])
    losses = LOSSES[chosen].value(found[shown], np.ones(1))
    marks += Dots.by_class(found[shown], losses, labels[shown])
    wrong = int((found < 0).sum())
    return Picture(
        paragraph(
            say("{loss} is the thick curve, with the rows on it.", loss=titles[chosen]),
            say("Left of zero, and so wrong: {n} of {rows}.", n=wrong, rows=len(found)),
        ),
        Axis(say("Margin m (wrong ← 0 → right)"), (grid[0], grid[-1])),
        Axis(say("Loss of a row"), (-0.15, 4.5)),
        marks,
    )
