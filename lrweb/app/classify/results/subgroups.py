"""The choice of an exposure and of subgroups, above what is found for them."""

from lrweb.analysis.effects.grouping import possible_exposures, possible_groupings
from lrweb.analysis.inference.result import Result
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.on_demand import FindingsView
from lrweb.app.kit.elements import buttons, field, fields, flow, hint, remover, select
from lrweb.app.kit.panes import Html
from lrweb.app.page import Action
from lrweb.core.work import Work
from lrweb.markup import Content
from lrweb.report.further.base import Subject
from lrweb.report.further.subgroups import SUBGROUPS
from lrweb.settings.classify import Settings
from lrweb.wording import say

_EXPOSURE, _ADD, _REMOVE = "subgroups.exposure", "subgroups.add", "subgroups.remove"
_MOST = Settings.param.subgroup.most


class SubgroupView(FindingsView):
    def __init__(self, state: State) -> None:
        self._choices = Html()
        super().__init__(state, SUBGROUPS)
        # The plots go before the tables, which say the same in numbers.
        tables, *others = self.layout.objects
        self.layout.objects = [self._choices, *others, tables]
        state.page.on_action(_EXPOSURE, self._expose)
        state.page.on_action(_ADD, self._add)
        state.page.on_action(_REMOVE, self._remove)

    def subject(self, result: Result) -> Work[Subject]:
        self._draw_choices(result)
        return super().subject(result)

    def way_out(self) -> Content:
        return hint(say("Choose other columns above."))

    def _draw_choices(self, result: Result) -> None:
        settings, study = self.state.settings, result.study
        exposure, chosen = settings.exposure or "", settings.subgroup
        names = dict.fromkeys(filter(None, [*possible_exposures(study), exposure]))
        exposures = {"": say("Choose a column")} | {name: name for name in names}
        menus = [field(say("The effect of"), select(exposures, exposure, _EXPOSURE))]
        others = [name for name in possible_groupings(study, exposure) if name not in chosen]
        if others and len(chosen) < _MOST:
            first = say("Add a column") if chosen else say("Choose a column")
            columns = {"": first} | {name: name for name in others}
            menus.append(field(say("In subgroups of"), select(columns, "", _ADD)))
        about = say("Does one column's odds ratio differ from one kind of row to another?")
        removers = buttons(
            remover(name, _REMOVE, name, say("Remove the subgroups of {column}", column=name))
            for name in chosen
        )
        intro = None if exposure and chosen else hint(about)
        self._choices.write(flow(intro, fields(menus), removers if chosen else None))

    def _expose(self, action: Action) -> None:
        settings = self.state.settings
        others = [name for name in settings.subgroup if name != action.value]
        settings.param.update(exposure=action.value or None, subgroup=others)

    def _add(self, action: Action) -> None:
        settings = self.state.settings
        if action.value and len(settings.subgroup) < _MOST:
            settings.subgroup = list(dict.fromkeys([*settings.subgroup, action.value]))

    def _remove(self, action: Action) -> None:
        settings = self.state.settings
        settings.subgroup = [name for name in settings.subgroup if name != action.key]
