"""From probabilities to calls: the threshold, the mistakes that it makes, and what they cost."""

import panel as pn

from lrweb.analysis.validation.thresholds import rare_class_notice, suggested_thresholds
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.on_demand import FindingsView
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.kit.controls import Entry, control
from lrweb.app.kit.elements import button, buttons, figures, flow, notice_list
from lrweb.app.kit.folds import Disclosure, TabBar, Tabs
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.tables import Tables
from lrweb.app.page import Action
from lrweb.core.metrics.ranking import Confusion
from lrweb.core.metrics.summary import Metrics
from lrweb.markup import Content, tag
from lrweb.report.further.base import Findings, Subject
from lrweb.report.further.catalogue import FURTHER
from lrweb.report.further.decisions import RULES
from lrweb.report.metrics import class_table, confusion_table, counting_notes, metrics_table
from lrweb.report.prediction.calibration import calibration_table
from lrweb.report.prediction.decisions import rates_table
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import percent, say

_USE = "classify.use-threshold"
_TABS = {
    "calls": N_("Calls"),
    "rates": N_("Predictive values"),
    "classes": N_("By class"),
    "confusion": N_("Calls"),
    "scores": N_("All scores"),
}
_OF_TWO, _OF_SEVERAL = ("calls", "rates", "scores"), ("classes", "confusion", "scores")
# Their looks are in site/validation.css.
_CALLS = (
    ((N_("found"), "right"), (N_("missed"), "wrong")),
    ((N_("false alarms"), "wrong"), (N_("rightly passed"), "right")),
)


class Decisions(Part):
    def __init__(self, state: State) -> None:
        self._state = state
        self._slider, self._calls = control(state.settings, "threshold"), Html()
        self._tables = {tab: Tables(state.page, f"classify.{tab}") for tab in _TABS}
        bodies = {**self._tables, "calls": self._calls}
        self._tabs = Tabs(TabBar(state.page, "classify.decisions", self._draw), _TABS, bodies.get)
        self._rules = ThresholdsView(state)
        title = say(self._rules.analysis.title)
        self._choice = Disclosure(state.page, "classify.costs", title, self._rules_form)
        self.layout = box(self._slider, self._tabs, self._choice)
        self._choice.param.watch(lambda event: self._rules.reveal(event.new), "opened")
        state.follow(self._draw, "validation", "threshold")

    def _rules_form(self) -> pn.Column:
        entries = (Entry(self._state.settings, x) for x in ("cost_fp", "cost_fn", "sensitivity"))
        return box(box(*entries, classes="fields"), self._rules)

    def _draw(self) -> None:
        validation, settings = self._state.validation, self._state.settings
        if (result := self._state.result) is None or validation is None or not validation.folds:
            return
        binary, threshold = result.family.has_threshold, settings.threshold
        self._slider.reveal(binary)
        self._choice.layout.visible = binary
        tab = self._tabs.offer(_OF_TWO if binary else _OF_SEVERAL)
        outcome, scores = result.study.outcome, validation.metrics(threshold)
        if tab == "calls":
            rare = rare_class_notice(validation, settings)
            square = _square(confusion_table(outcome, scores, counting_notes(validation)))
            rates = _rates(validation.ranking.confusion(threshold), scores)
            self._calls.write(
                flow(square, rates, notice_list([rare] if rare else [], REMEDY, "note"))
            )
        elif tab == "rates":
            self._tables[tab].write([rates_table(validation, threshold)])
        elif tab == "scores":
            by_class = [] if binary else [calibration_table(validation)]
            self._tables[tab].write([metrics_table(validation, threshold), *by_class])
        else:
            table = class_table if tab == "classes" else confusion_table
            self._tables[tab].write([table(outcome, scores, counting_notes(validation))])


class ThresholdsView(FindingsView):
    def __init__(self, state: State) -> None:
        super().__init__(state, FURTHER["thresholds"])
        state.page.on_action(_USE, self._use)

    def controls(self, subject: Subject, findings: Findings) -> Content:
        if not findings.tables:
            return None
        settings, offers = subject.settings, []
        for rule, at in self._suggested().items():
            name = say(RULES[rule], wanted=100 * settings.sensitivity)
            label = say("Use {threshold:short6} ({rule})", threshold=at, rule=name)
            offers.append(button(label, _USE, rule, "small", disabled=at == settings.threshold))
        return buttons(offers)

    def _suggested(self) -> dict[str, float]:
        validation, settings = self.state.validation, self.state.settings
        return suggested_thresholds(validation, settings) if validation and validation.folds else {}

    def _use(self, action: Action) -> None:
        if (threshold := self._suggested().get(action.key)) is not None:
            self.state.settings.threshold = threshold


def _square(table: TextTable) -> Content:
    """The confusion table of two classes, with a name and a colour for each kind of call."""
    rows = [tag("tr", tag("td"), (tag("th", call, scope="col") for call in table.header[1:]))]
    for row, calls in zip(table.padded(), _CALLS, strict=True):
        truth, *counts = row.cells
        cells = (
            tag("td", tag("b", n), " ", say(name), class_=kind)
            for n, (name, kind) in zip(counts, calls, strict=True)
        )
        rows.append(tag("tr", tag("th", truth, scope="row"), cells))
    caption = tag("caption", table.title, class_="unseen")
    return [tag("table", caption, rows, class_="confusion"), table.notes_html()]


def _rates(confusion: Confusion, scores: Metrics) -> Content:
    guessing = say("guessing gets {share:percent}", share=scores.baseline_accuracy)
    rates = (
        (say("Recall"), percent(confusion.recall), say("of positives found")),
        (say("Precision"), percent(confusion.precision), say("of flags right")),
        (say("Specificity"), percent(confusion.specificity), say("of negatives passed")),
        (say("Accuracy"), percent(scores.accuracy), guessing),
    )
    return figures(rates, "rates")
