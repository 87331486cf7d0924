"""The sigmoid, with every row at the score that the current weights give it."""

import numpy as np

from lrweb.analysis.lab.data.rows import rows
from lrweb.analysis.lab.data.terms import term_values
from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.race import current
from lrweb.core.work import Work
from lrweb.plots.charts.chart import Chart
from lrweb.plots.sigmoid import Scored, SigmoidPlot
from lrweb.wording import say

_SUREST = 1e-300


@long_stage
def scored(experiment: Experiment) -> Work[Scored]:
    now = yield from current(experiment)
    labels, classes = now.rows.labels, now.rows.classes
    chances = now.problem.gives_chances
    if now.family.has_threshold:
        best = now.racer.run.coef[now.racer.run.losses.argmin()]
        reach = np.abs(now.problem.linear_predictor_of_terms(best, term_values(experiment))).max()
        threshold = experiment.settings.threshold
        return Scored(now.linear_predictor, labels, classes, threshold, float(reach), chances)
    own = labels[:, None] == np.arange(len(classes))
    given, others = ((now.probabilities * mask).sum(axis=1) + _SUREST for mask in (own, ~own))
    return Scored(np.log(given) - np.log(others), labels, classes, chances=chances)


def _caption(rows: Scored) -> str:
    if not rows.chances:
        return say(
            "Each row at its score. With this loss, the curve's height is not a probability."
        )
    if rows.threshold is None:
        return say("Each row at the log-odds given to its own class. A long stem is a poor guess.")
    return say("The curve turns each row's score into a probability. A long stem is a poor guess.")


def _relief(experiment: Experiment) -> str | None:
    asked = experiment.settings.sigmoid == "3d"
    return "sigmoid" if asked and len(rows(experiment).names) > 1 else None


CHART = Chart(scored, SigmoidPlot, _caption, relief=_relief)
