"""Further analyses of the result, each in a fold."""

from dataclasses import replace

import panel as pn

from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.effects.diagnostics import hosmer_lemeshow, row_diagnostics, variance_inflation
from lrweb.analysis.effects.importance import importance
from lrweb.analysis.effects.margins import marginal_effects, probability_curve
from lrweb.analysis.effects.model_tests import effect_tests, linearity_checks
from lrweb.analysis.inference.fit import fit_study
from lrweb.analysis.inference.result import Result
from lrweb.analysis.study.plan import plan_study
from lrweb.app.classify.history.moment import Moment
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.on_demand import OnDemand, Shown
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.kit.elements import button, buttons, field, hint, notice_list, select
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action
from lrweb.core.families.base import Family
from lrweb.core.work import Progress, Work
from lrweb.markup import tag
from lrweb.notices import Message, Notice, Refusal
from lrweb.plots.effect_curve import EffectCurvePlot
from lrweb.plots.influence import InfluencePlot
from lrweb.report import checks
from lrweb.report.families import WORDS
from lrweb.report.tables import crude_and_adjusted_tables, marginal_tables
from lrweb.translation import N_
from lrweb.wording import say

_NO_TESTS = N_(
    "The usual tests do not hold after a penalty, balancing or selection, or for one class "
    "against the rest at a time."
)
_INFLUENTIAL_ROWS = 12
_CHECKING = Progress("diagnostics")


def analysis_folds(state: State) -> pn.Column:
    kinds = (CrudeAdjustedFold, Probabilities, Tests, Assumptions, UnusualRows, Compare)
    return box(*(kind(state) for kind in kinds), classes="folds")


class CrudeAdjustedFold(OnDemand):
    key, title = "paper", N_("Table for a paper")
    summary = N_("Counts, and crude beside adjusted odds ratios")

    def working(self, result: Result) -> Work[Shown]:
        if result.pending:
            return hint(say("This table follows the profile-likelihood intervals.")), ()
        return None, crude_and_adjusted_tables(result, (yield from crude_and_adjusted(result)))


class Probabilities(OnDemand):
    key, title = "probabilities", N_("Effects as probabilities")
    summary = N_("Average changes, and a curve for each column")
    _PICK = "probabilities.column"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._column = ""
        self._menu = Html()
        self.extras.append(self._menu)
        state.page.on_action(self._PICK, self._pick)

    def working(self, result: Result) -> Work[Shown]:
        effects = yield from marginal_effects(result)
        self._draw_curve(result)
        return None, marginal_tables(result, effects)

    def _pick(self, action: Action) -> None:
        self._column = action.value
        if result := self.state.latest:
            self._draw_curve(result)

    def _draw_curve(self, result: Result) -> None:
        columns = list(result.pipeline.features.by_name)
        if self._column not in columns:
            self._column = next(iter(importance(result)))
        menu = field(say("Predicted probability along"), select(columns, self._column, self._PICK))
        self._menu.write(tag("div", menu, class_="fields"))
        with self.plotting(EffectCurvePlot) as plot:
            plot.key_order = result.study.outcome.order
            plot.update(probability_curve(result, self._column))


class Tests(OnDemand):
    key, title = "tests", N_("Tests and measures of fit")
    summary = N_("Tests of each column, deviance, R²")

    def working(self, result: Result) -> Work[Shown]:
        tests = yield from effect_tests(result)
        if tests is None:
            return hint(say(_NO_TESTS)), [checks.fit_table(result)]
        return None, [checks.tests_table(tests), checks.fit_table(result)]


class Assumptions(OnDemand):
    key, title = "assumptions", N_("Assumptions")
    summary = WORDS["logit"].assumptions

    def summary_for(self, family: Family) -> str:
        return say(WORDS[family.name].assumptions)

    def working(self, result: Result) -> Work[Shown]:
        lines = yield from linearity_checks(result)
        tables = [checks.linearity_table(lines)] if lines else []
        if proportional := checks.proportional_odds_table(result.estimates):
            tables.append(proportional)
        if inflations := variance_inflation(result):
            tables.append(checks.inflation_table(inflations))
        yield _CHECKING
        if test := hosmer_lemeshow(result):
            tables.append(checks.hosmer_lemeshow_table(test))
        if bent := [check for check in lines if check.test.p_value < 0.05]:
            bends = Message("not_linear", columns=[check.column for check in bent])
            notice = Notice(bends, remedies=tuple(check.remedy for check in bent[:6]))
            return notice_list([notice], REMEDY), tables
        return hint(say(_NO_TESTS)) if result.n_parameters is None else None, tables


class UnusualRows(OnDemand):
    key, title = "rows", N_("Unusual rows")
    summary = N_("Residuals, leverage, Cook's distance")

    def applies_to(self, family: Family) -> bool:
        return family.has_threshold

    def working(self, result: Result) -> Work[Shown]:
        yield _CHECKING
        rows = row_diagnostics(result)
        if rows is None:
            self.extras.visible = False
            return hint(say("These measures need two classes and a fit with standard errors.")), ()
        with self.plotting(InfluencePlot, say("Residual against leverage")) as plot:
            plot.update(rows)
        return None, [checks.influence_table(rows, _INFLUENTIAL_ROWS)]


class Compare(OnDemand):
    key, title = "compare", N_("Compare with another model")
    summary = N_("Pin this one, then change it")
    _PIN = "compare.pin"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._refitted: tuple[Moment, Result] | None = None
        state.page.on_action(self._PIN, self._pin)
        state.param.watch(lambda _: self.redraw(), "pin")

    def working(self, result: Result) -> Work[Shown]:
        pin = self.state.pin
        if pin is None:
            why = hint(say("The next model is then set beside it, on the same rows."))
            return buttons(button(say("Pin this model"), self._PIN), why), ()
        if pin.same_fit(self.state.now):
            return tag("p", say("Pinned. Now change the columns or options above.")), ()
        again = buttons(button(say("Pin the current model instead"), self._PIN, kind="small"))
        try:
            comparison = yield from compare((yield from self._result_of(pin, result)), result)
        except Refusal as refusal:
            return [tag("p", str(refusal)), again], ()
        return [tag("p", checks.verdict(comparison)), again], [checks.comparison_table(comparison)]

    def _result_of(self, pin: Moment, current: Result) -> Work[Result]:
        """The history may have let the pinned result go."""
        if pin.result is not None:
            return pin.result
        if self._refitted is None or self._refitted[0] is not pin:
            study = yield from plan_study(current.study.source, pin.settings)
            self._refitted = pin, (yield from fit_study(study))
        return self._refitted[1]

    def _pin(self, _: Action) -> None:
        now = self.state.now
        if now.result is not None and not (now.pin and now.pin.same_fit(now)):
            self.state.go(replace(now, pin=Moment(now.settings, now.file, result=now.result)))
