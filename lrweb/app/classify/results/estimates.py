"""The estimates in tabs: as odds ratios, as risks, in words and as coefficients."""

from collections.abc import Sequence
from functools import partial

from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.analysis.effects.risks import RiskChange, has_risks, risk_changes
from lrweb.analysis.inference.result import Result
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.on_demand import FindingsView
from lrweb.app.kit.elements import flow, hint, interrupted
from lrweb.app.kit.folds import TabBar, Tabs
from lrweb.app.kit.panes import Html, Part
from lrweb.app.kit.tables import Tables
from lrweb.markup import Content, tag
from lrweb.report.further.risks import RISKS
from lrweb.report.sentences import CAVEAT, effect_sentences
from lrweb.report.tables import coefficient_tables, odds_ratio_tables
from lrweb.translation import N_, Plural
from lrweb.wording import say

_REFINE, _AS_RISKS = "classify.refine", "classify.as_risks"
_TABS = {
    "ratios": N_("Odds ratios"),
    "risks": N_("Risks"),
    "words": N_("In words"),
    "coefficients": N_("Coefficients"),
}
_MOST_SENTENCES = 60


class EstimateTabs(Part):
    def __init__(self, state: State) -> None:
        self._state, page = state, state.page
        self._ratios, self._coefficients = Tables(page, "ratios"), Tables(page, "coefficients")
        self._risks, self._words = FindingsView(state, RISKS), Html()
        parts = (self._ratios, self._risks, self._words, self._coefficients)
        bar = TabBar(page, "estimates", self._draw_estimates)
        self._tabs = Tabs(bar, _TABS, dict(zip(_TABS, parts, strict=True)).get)
        self.layout = self._tabs.layout
        page.on_action(_REFINE, lambda _: state.refine())
        state.follow(self._draw_estimates, "result", "refined", "refining")

    def _draw_estimates(self) -> None:
        self._state.runner.cancel(_AS_RISKS)
        if (result := self._state.latest) is None:
            return
        active = self._tabs.offer(tab for tab in _TABS if tab != "risks" or has_risks(result))
        self._risks.reveal(active == "risks")
        if active == "ratios":
            self._ratios.write(odds_ratio_tables(result, all_odds_ratios(result)), self._waiting())
        elif active == "coefficients":
            self._coefficients.write(coefficient_tables(result), self._waiting())
        elif active == "words":
            self._draw_words(result, ())
            draw = partial(self._draw_words, result)
            self._state.runner.start(_AS_RISKS, risk_changes(result), draw, derived=True)

    def _draw_words(self, result: Result, risks: Sequence[RiskChange]) -> None:
        self._words.write(flow(self._waiting(), _in_words(result, risks)))

    def _waiting(self) -> Content:
        if self._state.refined is not None:
            return None
        if self._state.refining:
            return hint(say("The profile-likelihood intervals take longer, and will follow."))
        unfinished = say("The profile-likelihood intervals were not finished.")
        return interrupted(unfinished, say("Work them out"), _REFINE)


def _in_words(result: Result, risks: Sequence[RiskChange]) -> Content:
    sentences = effect_sentences(result, risks)
    items = (
        tag("li", each.text, class_=None if each.clear else "muted")
        for each in sentences[:_MOST_SENTENCES]
    )
    rest = len(sentences) - _MOST_SENTENCES
    more = Plural(
        "{n:count} more effect can be read from the odds ratios.",
        "{n:count} more effects can be read from the odds ratios.",
    )
    return [
        tag("ul", items, class_="sentences"),
        hint(say(more, n=rest)) if rest > 0 else None,
        hint(say(CAVEAT)),
    ]
