"""Sliders for settings, each with a field in which its value can be typed."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import panel as pn
import param

from lrweb import wording
from lrweb.app.kit.bound import Control, as_list
from lrweb.app.kit.typed import typed_value
from lrweb.settings.fields import Many, Strength, Whole
from lrweb.translation import N_
from lrweb.wording import say

_ROUND_NUMBERS = (1, 1.5, 2, 3, 5, 7)
_STRENGTHS = (1e-5, 100)
_AUTOMATIC = N_("automatic")


class TypedSlider(pn.widgets.FloatSlider):
    """A slider whose value, the second line of its label, is a field. See site/sliders.js."""

    typed = param.List(doc="The text last typed, and the time, so that each entry is a change.")

    _rename: ClassVar[Mapping[str, str | None]] = {
        **pn.widgets.FloatSlider._rename,
        "tags": None,
        "typed": "tags",
    }

    def on_typed(self, take: Callable[[str], None]) -> None:
        self.param.watch(lambda event: take(event.new[0]), "typed")


class Slider(Control):
    """Covers the setting's `softbounds`. A value between or beyond its stops is shown as it is."""

    widget_class = TypedSlider

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.widget.on_typed(self._take_typed)

    def _take_typed(self, text: str) -> None:
        """Any value within the setting's bounds will do, also one that the slider cannot reach."""
        text = "" if text.strip() in (_AUTOMATIC, say(_AUTOMATIC)) else text
        setattr(self._settings, self._name, typed_value(self._field, text, self._label))

    def _display(self, value: Any) -> dict[str, Any]:
        values = as_list(value)
        texts = [each if isinstance(each, str) else wording.short(each, 4) for each in values]
        numbers = [each for each in values if not isinstance(each, str)]
        title = f"{self._label}\n{', '.join(texts) or say(_AUTOMATIC)}"
        return {"label": title, "tooltips": False, **self._position(numbers[0] if numbers else 0)}

    def _read(self, shown: float) -> Any:
        number = self._number(shown)
        number = round(number) if isinstance(self._item, Whole) else number
        return [number] if isinstance(self._field, Many) else number

    def _position(self, number: float) -> dict[str, Any]:
        low, high = self._item.get_soft_bounds()
        step = self._item.step or (1 if isinstance(self._item, Whole) else (high - low) / 100)
        return {"start": low, "end": high, "step": step, "value": min(max(number, low), high)}

    def _number(self, position: float) -> float:
        # The browser adds up steps, and 0.30000000000000004 would reach the link.
        return round(position, 10)


class LogSlider(Slider):
    """Stops at round numbers over several powers of ten; a penalty can also be zero."""

    def _stops(self) -> list[float]:
        penalty = isinstance(self._item, Strength)
        low, high = _STRENGTHS if penalty else self._item.get_soft_bounds()
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        stops = [float(f"{lead}e{power}") for power in powers for lead in _ROUND_NUMBERS]
        return [0.0] * penalty + [stop for stop in stops if low <= stop <= high]

    def _position(self, number: float) -> dict[str, Any]:
        stops = self._stops()
        nearest = min(range(len(stops)), key=lambda index: abs(stops[index] - number))
        return {"start": 0, "end": len(stops) - 1, "step": 1, "value": nearest}

    def _number(self, position: float) -> float:
        return self._stops()[round(position)]
