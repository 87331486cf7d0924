"""Play, Step, Reset, the step slider and the speed."""

import math
from typing import Any

from lrweb.app.kit.elements import button
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.sliders import Slider
from lrweb.app.kit.typed import typed_value
from lrweb.app.lab import icons
from lrweb.app.lab.session import Session
from lrweb.app.lab.tools import setting_menu
from lrweb.markup import tag
from lrweb.translation import NC_
from lrweb.wording import say

# The first steps change the most, so Play starts slowly and gathers pace.
_SECONDS_A_RUN = 6.0
_LEAD_IN = 3.0  # steps over which the pace first doubles
_SLOWEST = 2.0  # steps a second


class _StepSlider(Slider):
    """It ends where the longest run does, and its end means "the last step, whichever that is"."""

    last = 1

    def _display(self, value: int | None) -> dict[str, Any]:
        step = self.last if value is None else min(value, self.last)
        place = {"start": 0, "end": max(self.last, 1), "step": 1, "value": step}
        label = say("Step shown\n{step} of {last}", step=step, last=self.last)
        return {"label": label, "tooltips": False, **place}

    def _read(self, shown: float) -> int | None:
        return None if shown >= self.last else round(shown)

    def _take_typed(self, text: str) -> None:
        # The field starts out as "12 of 100", and its tail may be left standing.
        tail = say("Step shown\n{step} of {last}", step="\0", last="\0").split("\0")[1]
        step = typed_value(self._field, text.partition(tail)[0], say("The step"))
        self._settings.param.update(step=None if step is None else self._read(step))

    def end_at(self, last: int) -> None:
        if last != self.last:
            self.last = last
            self._follow()


class Player(Part):
    def __init__(self, session: Session) -> None:
        self._session, self._settings = session, session.settings
        self._key = f"{session.prefix}.play"
        self._position = 0.0
        self._play = session.action("play", lambda _: self._toggle())
        self._step = session.action("step", lambda _: self._go_to(self._next(1)))
        self._reset = session.action("reset", lambda _: self._go_to(0))
        self._buttons = Html(classes="player-buttons")
        self._slider = _StepSlider(self._settings, "step")
        self.layout = box(self._buttons, self._slider.widget, classes="player")
        self._settings.param.watch(self._write, ["speed", "hide", "lock"])
        session.listen(self._draw)
        self._write()

    @property
    def playing(self) -> bool:
        return self._session.runner.running(self._key)

    def pause(self) -> None:
        if self.playing:
            self._session.runner.cancel(self._key)
            self._session.refresh()
            self._write()

    def _draw(self) -> None:
        frame = self._session.frame
        if frame is None:
            self._session.runner.cancel(self._key)
            self._write()
        elif frame.final or self.playing:  # resizing a slider is too dear for every draft
            self._slider.end_at(frame.now.last)

    @property
    def _last(self) -> int:
        return self._session.frame.now.last if self._session.frame else 0

    def _write(self, *_: object) -> None:
        face = [icons.PAUSE, say("Pause")] if self.playing else [icons.PLAY, say("Play")]
        buttons = (
            button(face, self._play, kind="primary"),
            button([icons.STEP, say(NC_("button", "Step"))], self._step),
            button([icons.RESET, say("Reset")], self._reset, title=say("Back to step 0")),
        )
        self._buttons.write(tag("div", buttons, setting_menu(self._session, "speed"), class_="row"))
        hidden = "player" in self._settings.hide or "step" in self._settings.lock
        self.layout.visible = not hidden

    def _next(self, ahead: int) -> int:
        """From the end, both Play and Step begin again."""
        step: int | None = self._settings.step
        return 0 if step is None or step >= self._last else step + ahead

    def _go_to(self, step: int) -> None:
        self.pause()
        self._settings.step = None if 0 < self._last <= step else step

    def _toggle(self) -> None:
        if self.playing:
            self.pause()
        elif self._session.frame:
            self._position = self._next(0)
            self._session.runner.animate(self._key, self._advance, self.pause)
            if not self._session.glide(self._position):
                self._settings.step = int(self._position)
            self._write()

    def _advance(self, seconds: float) -> bool:
        if self._settings.step != int(self._position):  # the visitor has moved the slider
            self.pause()
            return False
        last = self._last
        growth = math.log(1 + last / _LEAD_IN) / _SECONDS_A_RUN
        pace = max((self._position + _LEAD_IN) * growth, _SLOWEST) * self._settings.speed
        position = self._position + seconds * pace
        if position >= last:
            self._go_to(last)
        elif self._session.glide(int(position) if self._session.page.reduced_motion else position):
            self._position = position
        return self.playing
