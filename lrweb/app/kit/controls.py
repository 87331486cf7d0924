"""The usual widget for a setting, chosen from its declaration."""

from typing import Any

import panel as pn

from lrweb.app.kit.bound import Control, Options, as_list
from lrweb.app.kit.sliders import LogSlider, Slider
from lrweb.app.kit.typed import typed_value
from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import Choice, Field, Flag, Many, Real, Strength, Whole


class Switch(Control):
    widget_class = pn.widgets.Checkbox


class Menu(Control):
    widget_class = pn.widgets.Select

    def _display(self, value: Any) -> dict[str, Any]:
        options = self._choices()
        if value not in options.values():
            options["" if value is None else self._item.format(value)] = value
        # Panel shows None as no choice at all, whatever its label.
        options = {label: "" if each is None else each for label, each in options.items()}
        return {"options": options, "value": "" if value is None else value}

    def _read(self, shown: Any) -> Any:
        return None if shown == "" and self._field.allow_None else shown


class Chips(Control):
    """Any number of choices. Several of these can each offer a part of one setting."""

    widget_class = pn.widgets.CheckBoxGroup

    def _display(self, value: list[Any]) -> dict[str, Any]:
        options = self._choices()
        return {"options": options, "value": [each for each in value if each in options.values()]}

    def _read(self, shown: list[Any]) -> list[Any]:
        before = getattr(self._settings, self._name)
        kept = [each for each in before if each in shown or each not in self.widget.values]
        return kept + [each for each in shown if each not in kept]


class Entry(Control):
    """A typed value. A list has a comma and a space between its values."""

    widget_class = pn.widgets.TextInput

    def _display(self, value: Any) -> dict[str, Any]:
        return {"value": ", ".join(map(self._item.format, as_list(value)))}

    def _read(self, shown: str) -> Any:
        return typed_value(self._field, shown, self._label)

    def _write(self, event: Any) -> None:
        try:
            super()._write(event)
        finally:
            if not self._following:
                self._follow()  # takes back what was refused, and shows how the rest was read


def control(settings: BaseSettings, name: str, options: Options | None = None) -> Control:
    """The usual control for a setting. For another, or another label, build its class."""
    return _usual_class(settings.fields()[name], options)(settings, name, options=options)


def _usual_class(field: Field, options: Options | None) -> type[Control]:
    if isinstance(field, Many):
        return Chips if isinstance(field.item, Choice) or options is not None else Entry
    if isinstance(field, Choice) or options is not None:
        return Menu
    if isinstance(field, Flag):
        return Switch
    if isinstance(field, Strength):
        return LogSlider
    if isinstance(field, Real | Whole) and None not in (bounds := field.get_soft_bounds()):
        return LogSlider if bounds[0] > 0 and bounds[1] / bounds[0] >= 100 else Slider
    return Entry
