"""The editor's place, which is empty until a rule is asked for."""

from lrweb.app.kit.panes import Part, box
from lrweb.app.lab.session import Session
from lrweb.settings.lab_optimizers import CUSTOM


class RuleSlot(Part):
    def __init__(self, session: Session) -> None:
        self._session, self.layout = session, box(classes="rule")
        session.settings.param.watch(self._arrange, ["optimizer", "hide"])
        self._arrange()

    def _arrange(self, *_: object) -> None:
        settings = self._session.settings
        self.layout.visible = CUSTOM in settings.optimizer and "rule" not in settings.hide
        if self.layout.visible and not self.layout.objects:
            from lrweb.app.lab.rule.editor import RuleEditor  # most visits do without it

            self.layout.objects = RuleEditor(self._session).panes
