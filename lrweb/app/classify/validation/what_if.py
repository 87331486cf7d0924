"""Folded questions that take many fits to answer."""

from lrweb.analysis.validation.what_if import penalty_path
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.on_demand import FindingsView, OnDemand
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.kit.controls import control
from lrweb.app.kit.elements import buttons, flow, hint, toggle
from lrweb.app.kit.panes import box
from lrweb.core.solvers.strength import PathLosses
from lrweb.core.work import finish
from lrweb.markup import Content, tag
from lrweb.report.further.base import Findings, Subject
from lrweb.report.further.catalogue import FURTHER
from lrweb.settings.classify import Settings
from lrweb.wording import say


def what_if_folds(state: State) -> list[OnDemand]:
    path = PathView(state, FURTHER["path"])
    balancing = BalancingView(state, FURTHER["balancing"])
    return [OnDemand(state, each) for each in (path, FURTHER["learning"], balancing)]


class BalancingView(FindingsView):
    _has_menu = False

    def controls(self, subject: Subject, findings: Findings) -> Content:
        if not self._has_menu:
            self._has_menu = True
            self.layout.append(box(control(subject.settings, "balance"), classes="fields"))
        return None


class PathView(FindingsView):
    def controls(self, subject: Subject, findings: Findings) -> Content:
        return _penalty_choices(finish(subject.once(penalty_path)).scores, subject.settings)


def _penalty_choices(scores: PathLosses, settings: Settings) -> Content:
    def choice(label: str, link: str) -> Content:
        chosen = settings.changes_in(link).items() <= settings.values().items()
        return toggle(label, REMEDY, link, chosen)

    kinds = (
        choice(say("Ridge"), "l1_ratio=0"),
        choice(say("Elastic net"), "l1_ratio=0.5"),
        choice(say("Lasso"), "l1_ratio=1"),
    )
    simplest = say("Simplest that is as good, {strength:short}", strength=scores.pick("cv1se"))
    strengths = (
        choice(say("None"), "lambda=0"),
        choice(say("Best, {strength:short}", strength=scores.pick("cv")), "lambda=cv"),
        choice(simplest, "lambda=cv1se"),
    )
    about = say(
        "A penalty shrinks the coefficients, and the lasso sets some to zero. This curve only "
        "picks the strength: the scores above come from rows that had no say in it."
    )
    return flow(
        buttons(tag("span", say("Kind"), class_="row-label"), kinds),
        buttons(tag("span", say("Strength"), class_="row-label"), strengths),
        hint(about),
    )
