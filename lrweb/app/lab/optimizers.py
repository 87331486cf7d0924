"""A tick for each optimiser."""

from collections.abc import Collection

from lrweb.analysis.lab.race import unsuitable
from lrweb.app.kit.elements import checkbox, hint
from lrweb.app.kit.panes import Html, Part
from lrweb.app.lab.session import Session
from lrweb.app.page import Action
from lrweb.markup import Content, tag
from lrweb.notices import Message
from lrweb.plots.labels import optimizer_title
from lrweb.settings.lab_optimizers import CUSTOM, OPTIMIZER_CHOICES
from lrweb.wording import say


class OptimizerChips(Part):
    """One that does not suit the model is greyed, with the reason beneath."""

    def __init__(self, session: Session, featured: bool) -> None:
        self.offered: Collection[str] = ()
        """The names to offer in place of the usual ones, with no reasons beneath."""
        self._session, self._featured = session, featured
        self._action = session.action("optimizer", self._toggle)
        self.layout = Html(classes="optimizers")
        session.listen(self._draw)

    def _toggle(self, action: Action) -> None:
        settings = self._session.settings
        others = [name for name in settings.optimizer if name != action.key]
        settings.optimizer = [*others, action.key] if action.value == "true" else others
        if action.key == CUSTOM:  # its box opens above the fold
            self._session.page.reveal(CUSTOM)

    def _locked(self, chosen: list[str]) -> Content:
        if not self._featured or "optimizer" in self._session.settings.hide:
            return None
        titles = [*map(optimizer_title, chosen)] or [say("No optimiser")]
        return hint(say("Locked: {titles:list20}", titles=titles))

    def _draw(self) -> None:
        session = self._session
        if session.frame and not session.frame.final:
            return
        chosen = session.settings.optimizer
        if "optimizer" in session.settings.lock:
            self.layout.write(self._locked(chosen))
            return
        usual = [n for n, each in OPTIMIZER_CHOICES.items() if each.featured == self._featured]
        refused = unsuitable(session.experiment())
        chips = []
        reasons: dict[Message, list[str]] = {}
        for name in [name for name in OPTIMIZER_CHOICES if name in self.offered] or usual:
            title, reason, on = optimizer_title(name), refused.get(name), name in chosen
            face = tag("span", title, title=reason or say(OPTIMIZER_CHOICES[name].summary))
            chips.append(checkbox(face, on, self._action, name, disabled=bool(reason) and not on))
            if reason and not self.offered:
                reasons.setdefault(reason, []).append(title)
        label = say("Optimisers" if self._featured else "More optimisers")
        group = tag("div", chips, class_="chips", role="group", aria_label=label)
        hints = [hint(say("{titles:list}: {why}", titles=t, why=why)) for why, t in reasons.items()]
        self.layout.write(None if "optimizer" in session.settings.hide else [group, hints])
