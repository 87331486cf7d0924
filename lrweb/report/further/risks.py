"""For a paper: risks beside odds, subgroups, and the sample's characteristics and size."""

from dataclasses import replace
from functools import partial

from lrweb.analysis.effects.characteristics import Characteristics, characteristics
from lrweb.analysis.effects.risks import has_risks, risk_changes
from lrweb.analysis.effects.subgroups import divide, has_subgroups, overall_effects
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.sample_size import sample_size
from lrweb.core.work import Work
from lrweb.link import read_pairs
from lrweb.notices import Refusal
from lrweb.plots.clinical.subgroups import SubgroupPlot
from lrweb.report.designs import characteristics as sample_words
from lrweb.report.designs import risks as risk_words
from lrweb.report.designs import subgroups as subgroup_words
from lrweb.report.further.base import Findings, Further, Illustration, Subject
from lrweb.translation import N_
from lrweb.wording import paragraph, say

_NEEDS = N_(
    "It takes a sample of {shrinkage:count} to overstate the effects by 10% at most, "
    "{optimism:count} to overstate Nagelkerke's R² by 0.05 at most, and {overall_risk:count} to "
    "know the overall risk within 5 points."
)
_OWN_R_SQUARED = N_(
    "The Cox–Snell R² on new rows was taken to be {x:number}: this fit's, less its optimism."
)
_ASSUMED_R_SQUARED = N_(
    "The Cox–Snell R² on new rows was taken to be {x:number}, or 15% of the highest possible, "
    "since this fit gives no estimate of it."
)
_NO_SUBGROUPS = N_(
    "Subgroups need one odds ratio for each change, with its standard error. A penalty, shrinkage, "
    "balancing or selection leaves no standard errors, and several classes in no order have "
    "several odds ratios."
)
_CHOOSE = N_("Give an exposure and a column of subgroups, as in exposure=Sex&subgroup=Class.")


class Risks(Further):
    key, title = "risks", N_("Risks")
    summary = N_("Adjusted risk ratios and risk differences")

    def applies_to(self, result: Result) -> bool:
        return has_risks(result)

    def findings(self, subject: Subject) -> Work[Findings]:
        result, changes = subject.result, (yield from subject.once(risk_changes))
        intervals = result.estimates.intervals and say(risk_words.DELTA_METHOD)
        rows = [
            {"column": x.contrast.column, "comparison": x.label, "risks": [x.before, x.after]}
            | {"ratio": x.ratio.to_dict(), "difference": x.difference.to_dict()}
            for x in changes
        ]
        return Findings(
            tables=[risk_words.risk_table(result, changes)],
            methods=paragraph(say(risk_words.METHODS), intervals),
            values={"changes": rows},
        )


class SampleDescription(Further):
    key, title = "characteristics", N_("Characteristics")
    summary = N_("Means, medians, counts and blanks, by outcome")
    uses_intervals = False

    def findings(self, subject: Subject) -> Work[Findings]:
        found = yield from subject.once(_describing)
        groups = [{"kind": x.kind, "class": x.label, "cases": x.size} for x in found.strata]
        return Findings(
            tables=[sample_words.characteristics_table(subject.result.study, found)],
            methods=say(sample_words.METHODS),
            values={"groups": groups, "columns": found.columns},
        )


class Adequacy(Further):
    key, title = "sample_size", N_("Sample size")
    summary = N_("Riley's criteria")
    uses_intervals = False

    def applies_to(self, result: Result) -> bool:
        return sample_size(result.study, result.trained) is not None

    def findings(self, subject: Subject) -> Work[Findings]:
        yield from ()
        if (size := sample_size(subject.result.study, subject.result.trained)) is None:
            return Findings()
        basis = say(_ASSUMED_R_SQUARED if size.assumed else _OWN_R_SQUARED, x=size.r_squared)
        return Findings(
            words=[str(size.verdict)],
            hints=[paragraph(say(_NEEDS, **size.needed), basis)],
            methods=paragraph(size.verdict, basis),
            values={**vars(size), "criteria": size.needed, "needed": max(size.needed.values())},
        )


class Subgroups(Further):
    key, title = "subgroups", N_("Subgroups")
    summary = N_("One column's effect in each, as a forest plot")
    choices = follows = ("exposure", "subgroup")

    def applies_to(self, result: Result) -> bool:
        """Where they were asked for in vain, it gives the reason."""
        return has_subgroups(result) or bool(result.study.settings.subgroup)

    def awaits_choices(self, subject: Subject) -> bool:
        return not subject.settings.subgroup

    def findings(self, subject: Subject) -> Work[Findings]:
        result, settings = subject.result, subject.settings
        if read_pairs(subject.link):
            settings = settings.replace(**settings.changes_in(subject.link))
        if not has_subgroups(result):
            raise Refusal(say(_NO_SUBGROUPS))
        if not (settings.exposure and settings.subgroup):
            if subject.strict:
                raise Refusal(say(_CHOOSE))
            return Findings()
        analysis, divisions, refusals = overall_effects(result, settings.exposure), {}, []
        for name in settings.subgroup:
            try:
                division = yield from subject.once(divide, analysis.exposure, name)
                divisions[division.column] = division
            except Refusal as refusal:
                # A column without an answer must not cost the others theirs.
                refusals.append(str(refusal))
        if not divisions:
            raise Refusal(paragraph(*refusals))
        analysis, figures = replace(analysis, divisions=list(divisions.values())), []
        for at in range(len(analysis.contrasts)):
            headings = subgroup_words.tally_headings(result, analysis, at)
            draw = partial(SubgroupPlot.update, analysis=analysis, at=at, headings=headings)
            figures.append(Illustration(f"subgroups-{at + 1}", "", SubgroupPlot, draw))
        return Findings(
            words=list(filter(None, [subgroup_words.verdict(analysis), *refusals])),
            tables=list(subgroup_words.subgroup_tables(result, analysis)),
            figures=figures,
            methods=subgroup_words.methods_sentence(analysis),
            values=analysis.to_dict(),
        )


RISKS, SAMPLE, SAMPLE_SIZE, SUBGROUPS = Risks(), SampleDescription(), Adequacy(), Subgroups()


def _describing(result: Result) -> Work[Characteristics]:
    return characteristics(result.study)
