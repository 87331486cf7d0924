"""The equation, the nomogram and the points table. Each needs only a saved model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from lrweb.analysis.by_hand.owners import has_one_score
from lrweb.analysis.by_hand.points import LONGEST, points_table, usual_longest
from lrweb.analysis.by_hand.rounding import Rounded, rounded
from lrweb.analysis.by_hand.scales import Scales, scales_of
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved.model import SavedModel
from lrweb.core.families.base import Family
from lrweb.core.work import Progress, Work
from lrweb.data.features.terms import Category
from lrweb.notices import Refusal
from lrweb.plots.nomogram.plot import NomogramPlot
from lrweb.report.further.base import Choosing, Findings, Further, Illustration, Subject
from lrweb.report.further.by_hand.formulas import definition, equation_lines, made_columns
from lrweb.report.further.by_hand.inputs import cautions, inputs_table, units
from lrweb.report.further.by_hand.points import cost_sentences, points_tables
from lrweb.translation import N_, NC_
from lrweb.wording import quoted, say


@dataclass(frozen=True)
class ModelSubject(Choosing):
    model: SavedModel
    result: Result | None = None
    """The fit that gave it, unless it was loaded or typed in."""
    link: str = ""
    strict: bool = True


class OfModel(Further):
    uses_intervals = False
    tab: ClassVar[str]
    """A title short enough for a phone."""

    def suits(self, family: Family) -> bool:
        return family.has_probabilities

    def applies_to(self, result: Result) -> bool:
        return self.suits(result.family)

    def findings(self, subject: Subject) -> Work[Findings]:
        model = SavedModel.of(subject.result)
        return self.of_model(ModelSubject(model, subject.result, subject.link, subject.strict))

    def of_model(self, subject: ModelSubject) -> Work[Findings]:
        raise NotImplementedError


class Equation(OfModel):
    key = "equation"
    title = tab = N_("Equation")
    summary = N_("The whole model, to be worked out anywhere")

    def of_model(self, subject: ModelSubject) -> Work[Findings]:
        yield Progress("writing")
        model = subject.model
        printed = rounded(model.pipeline)
        return Findings(
            code=equation_lines(model, printed),
            hints=[*_how_to_read(model, printed), *cautions(model)],
            tables=[inputs_table(model)],
            values={"digits": printed.digits, "tolerance": printed.tolerance},
        )


class _OfScales(OfModel):
    def suits(self, family: Family) -> bool:
        return has_one_score(family)

    def of_model(self, subject: ModelSubject) -> Work[Findings]:
        """That it cannot be made for this model is an answer too, and stops no report."""
        yield Progress("drawing")
        try:
            scales = scales_of(subject.model)
        except Refusal as reason:
            return Findings(words=[str(reason)], values={"declined": True})
        return self.of_scales(scales, subject)

    def of_scales(self, scales: Scales, subject: ModelSubject) -> Findings:
        raise NotImplementedError


class Nomogram(_OfScales):
    key = "nomogram"
    title = tab = N_("Nomogram")
    summary = N_("The model as scales, to be read with a ruler")

    def of_scales(self, scales: Scales, subject: ModelSubject) -> Findings:
        figure = Illustration(self.key, say(self.title), NomogramPlot, lambda x: x.update(scales))
        return Findings(figures=[figure], hints=list(_about_inputs(scales.model)))


class PointScore(_OfScales):
    key, title, tab = "points", N_("Points table"), NC_("tab", "Points")
    summary = N_("Whole points to add up, and the probability for each total")
    choices = ("longest",)

    def of_scales(self, scales: Scales, subject: ModelSubject) -> Findings:
        label, usual = say("Points for the strongest input"), str(usual_longest(scales))
        longest = subject.choose("longest", label, map(str, LONGEST), usual)
        table = points_table(scales, int(longest.chosen))
        cost = table.cost(subject.result) if subject.result else None
        methods = N_(
            "A points score was made by rounding each input's contribution to the log-odds to a "
            "multiple of {unit:short}."
        )
        return Findings(
            words=list(cost_sentences(table, cost)),
            hints=list(_about_inputs(scales.model)),
            tables=points_tables(table),
            choices=[longest],
            methods=say(methods, unit=table.unit),
            values={"log_odds_of_a_point": table.unit, "bound": table.bound, "cost": cost},
        )


BY_HAND = (Equation(), Nomogram(), PointScore())


def _how_to_read(model: SavedModel, printed: Rounded) -> Iterator[str]:
    yield say("A condition in brackets is 1 where it holds and 0 elsewhere, and log is natural.")
    if model.pipeline.blank_shifts or made_columns(model):
        yield say("New columns and is_blank are worked out before any blank is filled in.")
    if printed.tolerance:
        yield say(
            "With these {digits} significant digits, every probability is within "
            "{tolerance:short} of the model's, for values in the ranges below.",
            digits=printed.digits,
            tolerance=printed.tolerance,
        )


def _about_inputs(model: SavedModel) -> Iterator[str]:
    """What the scales themselves do not show."""
    pipeline = model.pipeline
    for step in (each for each in made_columns(model) if each.role == "column"):
        yield say("First work out {definition}.", definition=definition(step))
    yield from units(model)
    fills = []
    for each in (x for x in pipeline.features.needed.values() if x.name not in pipeline.unfilled):
        fill = quoted(each.fill) if isinstance(each, Category) else f"{each.fill:.7g}"
        fills.append(say("{fill} for {name:q}", fill=fill, name=each.name))
        if isinstance(each, Category) and each.other:
            pool = N_("A level of {name:q} that is not shown counts as {other:q}.")
            yield say(pool, name=each.name, other=each.other)
    if fills:
        yield say("A blank counts as {fills:list999}.", fills=fills)
    yield from cautions(model)
