"""Pairs of columns whose effects depend on each other."""

from lrweb.analysis.study.matched.sets import matched_on
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import buttons, hint, remover, select
from lrweb.app.kit.panes import Html, Part
from lrweb.app.page import Action
from lrweb.markup import tag
from lrweb.translation import N_
from lrweb.wording import say

_PICK, _REMOVE = "interaction.pick", "interaction.remove"
_PLACES = {"first": N_("Interaction, first column"), "second": N_("Interaction, second column")}


class Interactions(Part):
    """Choosing the second column of a pair adds it."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._pair = dict.fromkeys(_PLACES, "")
        self.layout = Html()
        state.page.on_action(_PICK, self._pick)
        state.page.on_action(_REMOVE, self._remove)
        state.page.keep("interactions", self, "_pair", then=self._draw)
        state.follow(self._draw, "study", "problem")

    def _pick(self, action: Action) -> None:
        self._pair[action.key] = action.value
        first, second = self._pair.values()
        if first and second and first != second:
            self._pair = dict.fromkeys(self._pair, "")
            settings = self._state.settings
            settings.interaction = list(dict.fromkeys([*settings.interaction, f"{first}:{second}"]))
        self.layout.revise()
        self._draw()

    def _remove(self, action: Action) -> None:
        settings = self._state.settings
        settings.interaction = [each for each in settings.interaction if each != action.key]

    def _draw(self) -> None:
        state = self._state
        if not state.planned:
            return
        names = (
            [*state.study.features.by_name, *matched_on(state.study.skipped)] if state.study else []
        )
        self._pair = {place: name if name in names else "" for place, name in self._pair.items()}
        options = {"": say("Choose a column")} | {name: name for name in names}
        first, second = (
            select(options, name, _PICK, place, aria_label=say(_PLACES[place]))
            for place, name in self._pair.items()
        )
        removers = (
            remover(pair, _REMOVE, pair, say("Remove the interaction {pair}", pair=pair))
            for pair in state.settings.interaction
        )
        menus = buttons(first, "×", second, removers)
        about = say("Add one where the effect of a column may differ with the value of another.")
        title = tag("h3", say("Interactions"), class_="eyebrow")
        self.layout.write(tag("div", title, hint(about), menus, class_="grid"))
