"""What outlasts a change of language. Views hold worded text, so they are built anew for it."""

from collections.abc import Callable
from typing import Any, NamedTuple


class _Keeper(NamedTuple):
    read: Callable[[], Any]
    write: Callable[[Any], object]


class Keeping:
    """Hands values on from each part to the one that is built under its key next time."""

    def __init__(self, left: dict[str, Any] | None = None) -> None:
        self._left = left or {}
        self._keepers: dict[str, _Keeper] = {}

    def __call__(
        self, key: str, part: object, *names: str, then: Callable[[], object] | None = None
    ) -> None:
        """These attributes are the visitor's doing. `then` shows them once they are handed on."""

        def write(values: dict[str, Any]) -> None:
            for name, value in values.items():
                setattr(part, name, value)
            if then:
                then()

        self.through(key, lambda: {name: getattr(part, name) for name in names}, write)

    def through(self, key: str, read: Callable[[], Any], write: Callable[[Any], object]) -> None:
        """What the old part's `read` gives goes to the new part's `write`."""
        self._keepers[key] = _Keeper(read, write)

    def successor(self) -> "Keeping":
        """For the new parts. One that is never built leaves its values to the next in turn."""
        return Keeping({key: each.read() for key, each in self._keepers.items()} | self._left)

    def hand_on(self) -> None:
        """To the parts that have been built, in their order. A fold that opens builds more."""
        while self._left and (key := next((x for x in self._keepers if x in self._left), None)):
            self._keepers[key].write(self._left.pop(key))
