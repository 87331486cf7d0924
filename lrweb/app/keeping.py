"""What outlasts a change of language. Views hold worded text, so they are built anew for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lrweb.wording import paragraph, say

Values = dict[str, Any]


@dataclass(frozen=True)
class Unsaid:
    """A text, and perhaps its reason, that stays in a history and so is worded only when shown."""

    text: str
    reason: object = None

    def __str__(self) -> str:
        return paragraph(say(self.text), self.reason)


class _Keeper(NamedTuple):
    part: object
    names: tuple[str, ...]
    then: Callable[[], object] | None


class Keeping:
    """Hands attributes on from each part to the one that is built under its key next time."""

    def __init__(self, left: dict[str, Values] | None = None) -> None:
        self._left = left or {}
        self._keepers: dict[str, _Keeper] = {}

    def __call__(
        self, key: str, part: object, *names: str, then: Callable[[], object] | None = None
    ) -> None:
        """These attributes are the visitor's doing. `then` shows them once they are handed on."""
        self._keepers[key] = _Keeper(part, names, then)

    def successor(self) -> "Keeping":
        """For the new parts. One that is never built leaves its values to the next in turn."""
        values = {
            key: {name: getattr(part, name) for name in names}
            for key, (part, names, _) in self._keepers.items()
        }
        return Keeping(values | self._left)

    def hand_on(self) -> None:
        """To the parts that have been built, in their order. A fold that opens builds more."""
        while self._left and (key := next((x for x in self._keepers if x in self._left), None)):
            part, _, then = self._keepers[key]
            for name, value in self._left.pop(key).items():
                setattr(part, name, value)
            if then:
                then()
