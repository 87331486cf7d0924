"""What the product tells a visitor besides results."""

from dataclasses import dataclass


class Refusal(Exception):
    """The job cannot be done. The message names the cause, the place and the way out."""


@dataclass(frozen=True)
class Remedy:
    """A one-click answer to a notice."""

    label: str
    link: str
    """Settings to apply on top of the current ones, as a link fragment: `missing=fill`."""


@dataclass(frozen=True)
class Notice:
    """Something that the visitor should know about a result that still stands."""

    code: str
    message: str
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()

    def to_dict(self) -> dict[str, object]:
        return {"code": self.code, "message": self.message, "columns": list(self.columns)}
