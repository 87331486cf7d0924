"""Questions that take many fits to answer."""

from functools import partial

from lrweb.analysis.inference.result import Result
from lrweb.analysis.study.conflicts import allowed
from lrweb.analysis.validation.what_if import compare_balancing, learning_curve, penalty_path
from lrweb.core.work import Work
from lrweb.plots.learning_curve import LearningCurvePlot
from lrweb.plots.path import PathCurves, PathPlot
from lrweb.report.further.base import Findings, Further, Illustration, Subject
from lrweb.report.metrics import balancing_table
from lrweb.translation import N_
from lrweb.wording import say

_UNEVEN = 2
"""The commonest class over the rarest. Below this there is little to balance."""


class MoreRows(Further):
    key, title, summary = "learning", N_("Would more rows help?"), N_("The learning curve")
    uses_intervals = False

    def applies_to(self, result: Result) -> bool:
        return result.family.has_probabilities

    def findings(self, subject: Subject) -> Work[Findings]:
        curve = yield from subject.once(learning_curve)

        def draw(plot: LearningCurvePlot) -> None:
            plot.update(curve.sizes, curve.training, curve.held_out)

        figure = Illustration("learning-curve", "", LearningCurvePlot, draw)
        return Findings([str(curve.verdict)], figures=[figure], values={"curve": curve})


class BalancingMethods(Further):
    key, title = "balancing", N_("Would balancing the classes help?")
    summary = N_("Every method, side by side")
    follows = ("threshold",)
    uses_intervals = False

    def applies_to(self, result: Result) -> bool:
        settings, shares = result.study.settings, result.study.class_shares
        uneven = shares.max() >= _UNEVEN * shares.min() or settings.reweights_classes
        return bool(uneven) and allowed("balance", "weights", settings, result.family)

    def findings(self, subject: Subject) -> Work[Findings]:
        compared = yield from subject.once(compare_balancing)
        threshold = subject.settings.threshold
        scores = {method: each.to_dict(threshold) for method, each in compared.items()}
        return Findings(tables=[balancing_table(compared, threshold)], values={"methods": scores})


class Penalties(Further):
    key, title = "path", N_("Would a penalty help?")
    summary = N_("Ridge, lasso and elastic-net paths")
    uses_intervals = False

    def applies_to(self, result: Result) -> bool:
        settings, family = result.study.settings, result.family
        return family.has_probabilities and allowed("lambda_", "cv", settings, family)

    def findings(self, subject: Subject) -> Work[Findings]:
        path = yield from subject.once(penalty_path)
        scores, chosen = path.scores, subject.result.pipeline.strength
        curves = PathCurves(
            scores.strengths, path.coefficients, path.names, chosen, scores.mean, scores.error
        )
        make = partial(PathPlot, say("Coefficient per standard deviation"))
        figure = Illustration("penalty-path", "", make, lambda plot: plot.update(curves))
        return Findings([str(path.verdict)], figures=[figure], values={"path": curves})
