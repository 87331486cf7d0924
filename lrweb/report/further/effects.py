"""The effects in other forms: crude beside adjusted, and as probabilities."""

from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.effects.importance import importance
from lrweb.analysis.effects.margins import marginal_effects, probability_curve
from lrweb.analysis.effects.risks import has_risks
from lrweb.analysis.inference.result import Result
from lrweb.core.work import Work
from lrweb.plots.effect_curve import EffectCurvePlot
from lrweb.report.further.base import Findings, Further, Illustration, Subject
from lrweb.report.further.risks import RISKS
from lrweb.report.tables import crude_and_adjusted_tables, marginal_tables
from lrweb.translation import N_
from lrweb.wording import say


class PaperTable(Further):
    key, title = "paper", N_("Table for a paper")
    summary = N_("Characteristics; crude and adjusted ratios")

    def findings(self, subject: Subject) -> Work[Findings]:
        if subject.result.pending:
            return Findings(hints=[say("This table follows the profile-likelihood intervals.")])
        paper = yield from subject.once(crude_and_adjusted)
        tables = crude_and_adjusted_tables(subject.result, paper)
        risks = (yield from RISKS.findings(subject)) if has_risks(subject.result) else Findings()
        values = {"crude_and_adjusted": paper}
        return Findings(tables=[*tables, *risks.tables], methods=risks.methods, values=values)


class Probabilities(Further):
    key, title = "probabilities", N_("Effects as probabilities")
    summary = N_("Average changes, and a curve for each column")
    choices = ("column",)

    def applies_to(self, result: Result) -> bool:
        return result.family.has_probabilities

    def findings(self, subject: Subject) -> Work[Findings]:
        result = subject.result
        effects = yield from subject.once(marginal_effects)
        columns, strongest = list(result.pipeline.features.by_name), next(iter(importance(result)))
        column = subject.choose("column", say("Predicted probability along"), columns, strongest)
        curve = probability_curve(result, column.chosen)

        def draw(plot: EffectCurvePlot) -> None:
            plot.key_order = result.study.outcome.order
            plot.update(curve)

        return Findings(
            tables=marginal_tables(result, effects),
            choices=[column],
            figures=[Illustration("probability-curve", "", EffectCurvePlot, draw)],
            values={"marginal_effects": effects, "curve": curve},
        )
