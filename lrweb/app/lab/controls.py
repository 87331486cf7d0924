"""The Lab's controls that are more than a setting's usual widget."""

from typing import Any

from lrweb.analysis.lab.data.data_sets import BLANK, OWN
from lrweb.app.kit.controls import Chips, Entry, Menu
from lrweb.app.kit.sliders import LogSlider, Slider
from lrweb.app.kit.typed import typed_value
from lrweb.app.lab.session import Session
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import PLAIN_EXAMPLES
from lrweb.data.generators.catalogue import GENERATORS
from lrweb.notices import Message, Refusal
from lrweb.settings.fields import Many
from lrweb.settings.lab import MOST_FEATURES
from lrweb.settings.lab_fields import MOST_WEIGHTS, NUMBER
from lrweb.wording import say, short


class DataSetMenu(Menu):
    def __init__(self, session: Session) -> None:
        super().__init__(session.settings, "data")
        self._page = session.page

    def _display(self, value: str) -> dict[str, Any]:
        yours = {say("Place your own points"): BLANK, say("Your table from Classify"): OWN}
        groups = {
            say("Made up"): {str(Message(f"data_set.{name}")): name for name in GENERATORS},
            say("Real"): {example.title: name for name, example in PLAIN_EXAMPLES.items()},
            say("Yours"): yours,
        }
        return {"groups": groups, "value": value}

    def _read(self, shown: str) -> str:
        if shown == OWN and self._page.own_data is None:
            self._follow()
            why = say("No table of yours is open. Drop one on this page, or open Classify.")
            raise Refusal(why)
        return shown


class StrengthSlider(LogSlider):
    """Where cross-validation chooses λ, it stands at that choice."""

    _chosen = 0.0

    def __init__(self, session: Session) -> None:
        super().__init__(session.settings, "lambda_")
        self._session = session
        session.listen(self._draw)

    def _display(self, value: float | str) -> dict[str, Any]:
        if not isinstance(value, str) or not self._chosen:
            return super()._display(value)
        label = f"{self._label}\n{value}: {short(self._chosen, 2)}"
        return super()._display(self._chosen) | {"label": label}

    def _take_typed(self, text: str) -> None:
        super()._take_typed(text.partition(":")[0])

    def _draw(self) -> None:
        frame = self._session.frame
        if frame is None or not isinstance(frame.experiment.settings.lambda_, str):
            return
        self._chosen = frame.now.problem.objective.penalty.strength
        if any(name.startswith("table-") for name in frame.results):
            from lrweb.analysis.lab.whole_table import whole_table  # only the last lessons need it

            self._chosen = finish(whole_table(frame.experiment)).result.pipeline.strength
        self._follow()


class Automatic(Slider):
    """While its setting is left open, it shows the value that is really in use."""

    _in_use: Any = None

    def _display(self, value: Any) -> dict[str, Any]:
        return super()._display(self._in_use if value in (None, []) else value)

    def use(self, value: Any) -> None:
        if value != self._in_use:
            self._in_use = value
            self._follow()


class AutomaticLog(Automatic, LogSlider):
    pass


class FeatureChips(Chips):
    """With none chosen, it shows the pair that the Lab has picked."""

    in_use: tuple[str, ...] = ()

    def _display(self, value: list[str]) -> dict[str, Any]:
        return super()._display(value or list(self.in_use))

    def _read(self, shown: list[str]) -> list[str]:
        if len(shown) > MOST_FEATURES:
            self._follow()
            raise Refusal(say("The Lab takes at most {n} features.", n=MOST_FEATURES))
        return sorted(shown, key=lambda name: (*self.in_use, name).index(name))


class PointsEntry(Entry):
    """The keyboard's way to place points: as in a link, with spaces between them."""

    def _display(self, value: Any) -> dict[str, Any]:
        return {"value": " ".join(map(self._item.format, value)), "placeholder": say("x,y,class")}

    def _read(self, shown: str) -> Any:
        link = "&".join(f"points={text}" for text in shown.split() or [""])
        return self._settings.changes_in(link)["points"]


class WeightsEntry(Entry):
    def _display(self, value: Any) -> dict[str, Any]:
        numbers = ", ".join(map(NUMBER.format, value or ()))
        return {"value": numbers, "placeholder": say("automatic")}

    def _read(self, shown: str) -> Any:
        field = Many(NUMBER, most=MOST_WEIGHTS)
        return tuple(typed_value(field, shown, say("Each weight"))) or None
