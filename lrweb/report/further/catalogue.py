"""The further analyses by name, in the order in which a report gives them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lrweb.analysis.inference.fit import fitting
from lrweb.analysis.saved.model import SavedModel
from lrweb.core.work import Work
from lrweb.link import read_pairs
from lrweb.notices import Refusal
from lrweb.report.further import (
    comparison,
    decisions,
    diagnostics,
    effects,
    risks,
    sample,
    subgroups,
    what_if,
)
from lrweb.report.further.base import Findings, Found, Further, Subject
from lrweb.report.further.by_hand.analyses import BY_HAND, ModelSubject
from lrweb.translation import N_
from lrweb.wording import say

_ALL: list[Further] = [
    effects.PaperTable(),
    sample.SampleDescription(),
    sample.RileyCriteria(),
    risks.RISKS,
    effects.Probabilities(),
    subgroups.SUBGROUPS,
    diagnostics.Tests(),
    diagnostics.Assumptions(),
    diagnostics.UnusualRows(),
    comparison.Compare(),
    decisions.Thresholds(),
    decisions.NetBenefit(),
    what_if.Penalties(),
    what_if.MoreRows(),
    what_if.BalancingMethods(),
    *BY_HAND,
]
FURTHER = {each.key: each for each in _ALL}

_UNKNOWN = N_("There is no further analysis {name:q}. This model has {names:names30}.")
_NOT_OFFERED = N_("{name:q} does not apply to this model, which has {names:names30}.")
_NO_CHOICES = N_("{name:q} takes no choices, so leave out {given:names}.")
_OTHER_CHOICES = N_("{name:q} takes {choices:names}, but not {given:names_or}.")
_NOTHING_PINNED = N_("Give the settings in which the other model differs, as in {name}:omit=Age.")


def examine(requests: Iterable[str], subject: Subject) -> Work[Found]:
    """Each request is `all`, a name, or a name with its choices: `probabilities:column=Age`."""
    offered = [name for name, each in FURTHER.items() if each.applies_to(subject.result)]
    links = dict(_expanded(requests, offered, subject.pinned is not None))
    found: dict[Further, Findings] = {}
    for name, analysis in FURTHER.items():
        if name not in links or (links[name] is None and analysis.awaits_choices(subject)):
            continue
        own = replace(subject, link=links[name] or "")
        try:
            if analysis.compares:
                own = yield from _with_pinned(name, own)
            found[analysis] = yield from analysis.findings(own)
        except Refusal as refusal:
            if links[name] is not None:
                raise
            # One that has no answer must not cost the others theirs.
            found[analysis] = Findings(hints=[str(refusal)])
    return found


def examine_model(requests: Iterable[str], model: SavedModel) -> Work[Found]:
    """The same for a model that was saved or typed in, and so has no rows."""
    offered = {each.key: each for each in BY_HAND if each.suits(model.pipeline.family)}
    found: dict[Further, Findings] = {}
    for name, link in dict(_expanded(requests, list(offered), False)).items():
        subject = ModelSubject(model, link=link or "")
        found[offered[name]] = yield from offered[name].of_model(subject)
    return found


def _expanded(
    requests: Iterable[str], offered: list[str], pinned: bool
) -> Iterator[tuple[str, str | None]]:
    """Names with their choices, or with None for those that only `all` asks for."""
    for request in sorted(requests, key=lambda each: each != "all"):
        name, _, link = request.partition(":")
        if request == "all":
            yield from ((x, None) for x in offered if pinned or not FURTHER[x].compares)
            continue
        if name not in offered:
            raise Refusal(
                say(_NOT_OFFERED if name in FURTHER else _UNKNOWN, name=name, names=offered)
            )
        choices = FURTHER[name].choices
        unknown = [key for key, _ in read_pairs(link) if key not in choices]
        if unknown and not FURTHER[name].compares:
            template = _OTHER_CHOICES if choices else _NO_CHOICES
            raise Refusal(say(template, name=name, choices=choices, given=unknown))
        yield name, link


def _with_pinned(name: str, subject: Subject) -> Work[Subject]:
    if not subject.link:
        if subject.pinned is None:
            raise Refusal(say(_NOTHING_PINNED, name=name))
        return subject
    study = subject.result.study
    settings = study.settings.replace(**study.settings.changes_in(subject.link))
    return replace(subject, pinned=(yield from fitting(study.source, settings)))
