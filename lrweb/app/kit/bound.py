"""What all widgets for settings share: a label, and keeping in step with the setting."""

from collections.abc import Mapping
from typing import Any, ClassVar

from lrweb.app.kit.panes import Part
from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import Many

Options = Mapping[str, Any]


class Control(Part):
    """A labelled widget that follows a setting, and sets it. A link's `hide` removes it."""

    widget_class: ClassVar[Any]

    def __init__(
        self,
        settings: BaseSettings,
        name: str,
        label: str = "",
        options: Options | None = None,
        help: str = "",
    ) -> None:
        self._settings, self._name = settings, name
        self._field = settings.fields()[name]
        self._item: Any = self._field.item if isinstance(self._field, Many) else self._field
        self._label = self._first_label = label or self._field.title
        self._reason = ""
        self._help = help or self._field.help
        self._options = options
        self._wanted = True
        self._following = False
        self.widget = self.layout = self.widget_class(
            margin=0,
            sizing_mode="stretch_width",
            css_classes=["control"],
            styles=self._notes(),
            visible=self._visible(),
            **{"label": self._label, **self._display(getattr(settings, name))},
        )
        self.widget.param.watch(self._write, "value")
        settings.param.watch(self._follow, [name, "hide"])

    def disable(self, reason: str | None) -> None:
        """Grey the control out and say why beneath it. With no reason, it works again."""
        self._reason = reason or ""
        self.widget.param.update(
            disabled=bool(reason),
            styles=self._notes(),
            css_classes=["control", "explained"] if reason else ["control"],
        )

    def relabel(self, label: str) -> None:
        """Call it something else. With no label, it has its first one again."""
        if (label or self._first_label) != self._label:
            self._label = label or self._first_label
            self.widget.styles = self._notes()
            self._follow()

    def reveal(self, wanted: bool) -> None:
        """Whether the control applies just now."""
        self._wanted = wanted
        self.widget.visible = self._visible()

    def offer(self, options: Options) -> None:
        """Change the choices, which map each label to its value."""
        self._options = options
        self._follow()

    def _choices(self) -> dict[str, Any]:
        if self._options is not None:
            return dict(self._options)
        return {title: value for value, title in self._item.titles.items()}

    def _display(self, value: Any) -> dict[str, Any]:
        """The widget's parameters for a value of the setting."""
        return {"value": value}

    def _read(self, shown: Any) -> Any:
        """The setting's value for a value of the widget."""
        return shown

    def _visible(self) -> bool:
        return self._wanted and self._name.removesuffix("_") not in self._settings.hide

    def _notes(self) -> dict[str, str]:
        # CSS draws these. Panel's own `description` is two more models, and runs HTML.
        texts = {"--label": self._label, "--help": self._help, "--reason": self._reason}
        return {key: _css_string(text) for key, text in texts.items() if text}

    def _follow(self, *_: object) -> None:
        self._following = True
        try:
            shown = {"label": self._label, **self._display(getattr(self._settings, self._name))}
            self.widget.param.update(visible=self._visible(), **shown)
        finally:
            self._following = False

    def _write(self, event: Any) -> None:
        if not self._following:
            setattr(self._settings, self._name, self._read(event.new))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _css_string(text: str) -> str:
    plain = (c if c.isalnum() or c in " .,-" else f"\\{ord(c):06x} " for c in text)
    return f'"{"".join(plain)}"'
