"""The sigmoid as a sheet over the first two features, with each row at its outcome."""

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage, stage
from lrweb.analysis.lab.field import places, term_grid, terms_over
from lrweb.analysis.lab.race import Current, current
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.losses.log import logit, sigmoid
from lrweb.core.work import Work
from lrweb.plots.relief.plot import CHALK, NIGHT
from lrweb.plots.relief.scene import BoxAxis, Pins, Scene, Terrain, Trail, in_box
from lrweb.plots.relief.turning import relief_chart
from lrweb.plots.theme import NEUTRAL, Style, class_key, class_style
from lrweb.translation import Plural
from lrweb.wording import paragraph, say, shortened

_LINES = 41
_MOST_ROWS = 300
_LONGEST_NAME = 18
_STEM = np.append(np.linspace(0, 1, 6), np.nan)[:, None]
_LEVELS = [logit(p) for p in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)]
_HEIGHTS = {0.0: "0", 0.5: "0.5", 1.0: "1"}
_HELD = Plural(
    "The sheet keeps {n:count} other feature at the average.",
    "The sheet keeps {n:count} other features at the average.",
)


@stage
def _terms(experiment: Experiment) -> Matrix:
    window = term_grid(experiment).window
    return terms_over(experiment, np.linspace(*window.x, _LINES), np.linspace(*window.y, _LINES))


def _log_odds(now: Current, coef: Vector, terms: Matrix) -> Matrix:
    """Of the last class."""
    eta = now.problem.linear_predictor_of_terms(coef, terms)
    if not now.family.has_threshold:
        eta = logit(now.family.probabilities(eta)[:, -1])
    return eta.clip(-1e100, 1e100).reshape(_LINES, _LINES)


def _colours(last: int) -> dict[float, str]:
    """Pale, so that the rows show against their own class's colour."""
    low, high = class_style(0) if last == 1 else NEUTRAL, class_style(last)
    pale = [bytes(150 + 2 * c // 5 for c in bytes.fromhex(each.colour[1:])) for each in (low, high)]
    return {0.0: f"#{pale[0].hex()}", 0.5: CHALK, 1.0: f"#{pale[1].hex()}"}


@long_stage
def scene(experiment: Experiment) -> Work[Scene]:
    now, window = (yield from current(experiment)), term_grid(experiment).window
    data, terms, last = now.rows, _terms(experiment), len(now.rows.classes) - 1
    height = f"P({data.classes[last]})" if now.problem.gives_chances else "σ(z)"
    names = [shortened(name, _LONGEST_NAME) for name in data.names[:2]]
    x, y = map(BoxAxis.over, names, (window.x, window.y))
    axes = x, y, BoxAxis(height, _HEIGHTS)
    sheet = Terrain(_log_odds(now, now.weights, terms), sigmoid, axes, _colours(last), _LEVELS)

    pins: list[Pins] = []
    trails, threshold = [], experiment.settings.threshold
    if now.family.has_threshold and 0 < threshold < 1:
        trails.append(Trail(sheet.on(sheet.contours([logit(threshold)])), NIGHT, 1.5))
    shown = slice(None, None, -(-len(data.labels) // _MOST_ROWS))
    spots, labels = in_box(window, np.column_stack(places(data)))[shown], data.labels[shown]
    unseen = len(data.names) - 2
    for code in range(last + 1):
        style, feet = class_style(code), sheet.on(spots[labels == code])
        outcomes = np.column_stack([feet[:, :2], np.full(len(feet), float(code == last))])
        if not unseen:  # or else the sheet is not at the row's own probability
            stems = feet[:, None] + _STEM * (outcomes - feet)[:, None]
            trails.append(Trail(stems.reshape(-1, 3), style.colour, 1.0, lying=False))
            pins.insert(0, Pins(feet, Style(style.colour), 2, style.colour))
        pins.append(Pins(outcomes, style, 7.5 if len(labels) <= 150 else 6, lying=False))

    lead = say("The {name:q} rows are at 1, the rest at 0.", name=data.classes[last])
    held = say(_HELD, n=unseen) if unseen else ""
    reading = held or say(
        "A long stem is a poor guess."
        if now.problem.gives_chances
        else "With this loss, the height is not a probability."
    )
    low, high = sigmoid(np.array([sheet.values.min(), sheet.values.max()]))
    summary = say(
        "Over {x} and {y}, {height} runs from {low:number2} to {high:number2}.",
        x=names[0],
        y=names[1],
        height=height,
        low=low,
        high=high,
    )
    caption = paragraph(lead, reading, say("Drag to turn it."))
    uphill = sigmoid(
        _log_odds(now, now.best.coef if now.best.exists else now.racer.run.coef[-1], terms)
    )
    key = class_key(data.classes)
    return Scene(sheet, trails, pins, key, caption, summary, uphill, footnote=held)


CHART = relief_chart(scene, "sigmoid")
