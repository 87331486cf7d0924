"""The Results section: plain sentences, then notices, then tables, then plots and detail."""

from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import details, flow, notice_list
from lrweb.app.kit.figures import Figure
from lrweb.app.kit.panes import Html, Part, box
from lrweb.markup import Content, tag
from lrweb.notices import Notice
from lrweb.plots.odds_ratios import OddsRatioPlot
from lrweb.plots.sigmoid import SigmoidPlot, scored_rows
from lrweb.report.sentences import summary
from lrweb.report.validation import headline
from lrweb.translation import N_
from lrweb.wording import listing, say

REMEDY = "classify.remedy"
_ASIDES = ("maybe_category", "encoding_guessed", "blanks_imputed")
# These lose no cell of the table and change no number, unlike the other notices on reading.
_TIDYING = {
    "other_sheets": N_("the choice of sheet"),
    "rows_outside_table": N_("rows outside the table"),
    "labels_merged": N_("spellings of one label"),
    "unit": N_("units"),
}


class ResultsSection(Part):
    def __init__(self, state: State, estimates: Part) -> None:
        self._state, page = state, state.page
        self._summary, self._notices = Html(), Html()
        self.layout = box(self._summary, self._notices, estimates, classes="stack results")
        page.on_action(REMEDY, lambda action: state.apply(action.key))
        state.param.watch(self._hurry, "result")
        state.follow(self._draw_summary, "result", "refined", "validation", "threshold")

    def _hurry(self, _: object) -> None:
        if self._state.result is not None:
            self._state.page.mark("coefficients")
            self._state.runner.end_slice()

    def _draw_summary(self) -> None:
        state, validation = self._state, self._state.validation
        if (result := state.latest) is None:
            return
        scores = validation and headline(validation, state.settings.threshold)
        sentences = (tag("p", each) for each in summary(result, scores))
        self._summary.write(tag("div", sentences, class_="summary lead"))
        notices = [*result.notices, *(validation.notices if validation else ())]
        self._notices.write(_notices(notices) if notices else None)


class Pictures(Part):
    """The two plots that every result has."""

    def __init__(self, state: State) -> None:
        self._state, page = state, state.page
        self._ratios = Figure(page, "ratios", say("Odds ratios"), OddsRatioPlot())
        self._sigmoid = Figure(page, "sigmoid", say("From score to probability"), SigmoidPlot())
        self.layout = box(self._ratios, self._sigmoid, classes="pair")
        state.follow_later(self._draw_sigmoid, "result", "threshold")
        state.follow_later(self._draw_ratios, "result", "refined")

    def _draw_ratios(self) -> None:
        if result := self._state.latest:
            self._ratios.plot.update(all_odds_ratios(result))
            self._ratios.describe()

    def _draw_sigmoid(self) -> None:
        if (result := self._state.result) is None:
            return
        self._sigmoid.layout.visible = result.family.has_probabilities
        if result.family.has_probabilities:
            self._sigmoid.plot.update(scored_rows(result, self._state.settings.threshold))
            self._sigmoid.describe()


def _notices(notices: list[Notice]) -> Content:
    """Risks first. What was done as a matter of course must not crowd them out."""
    skips = [each for each in notices if each.code == "column_skipped"]
    offers = [each for each in notices if each.code in _ASIDES]
    tidying = [each for each in notices if each.code in _TIDYING]
    risks = [each for each in notices if each not in skips + offers + tidying]
    unused = [name for each in skips for name in each.columns]
    tidied = [say(_TIDYING[each.code]) for each in tidying]
    return flow(
        notice_list(risks, REMEDY),
        notice_list(offers, REMEDY, "aside"),
        _folded("unused", say("Not used, and why"), unused, skips),
        _folded("tidied", say("Tidied while reading"), tidied, tidying),
    )


def _folded(key: str, title: str, topics: list[str], notices: list[Notice]) -> Content:
    remark = listing(dict.fromkeys(topics))
    return details(key, title, remark, notice_list(notices, REMEDY, "aside")) if notices else None
