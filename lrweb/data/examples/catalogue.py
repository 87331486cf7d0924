"""The built-in example tables, with what each is and whom it is owed to."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lrweb.notices import Message, Refusal

if TYPE_CHECKING:
    from lrweb.data.table import Table
    from lrweb.settings.classify import Settings


@dataclass(frozen=True)
class Example:
    name: str
    target: str
    design: str = ""
    """A piece of a link, with the settings without which its analysis would be wrong."""

    @property
    def title(self) -> str:
        return str(Message(f"example.title.{self.name}"))

    @property
    def about(self) -> str:
        return str(Message(f"example.about.{self.name}"))

    @property
    def credit(self) -> str:
        return str(Message(f"example.credit.{self.name}"))

    def usual_settings(self, settings: "Settings") -> dict[str, Any]:
        """The outcome and the design, for settings that name no outcome.

        The page's own addresses name it, so a design that was taken off stays off.
        """
        if settings.target:
            return {}
        design, fields = settings.changes_in(self.design), settings.fields()
        unset = (x for x in design if getattr(settings, x) == fields[x].default)
        return {"target": self.target, **{x: design[x] for x in unset}}

    def content(self) -> bytes:
        return Path(__file__).with_name(f"{self.name}.csv").read_bytes()

    def read(self) -> "Table":
        # The Lab lists the examples at its start, and seldom reads one.
        from lrweb.data.io.reading import read_table

        return read_table(self.content())


_TARGETS = {
    "titanic": "Survived",
    "stroke": "Stroke",
    "biopsies": "Diagnosis",
    "penguins": "Species",
    "credit": "Status",
    "churn": "Churn",
}
PLAIN_EXAMPLES = {name: Example(name, target) for name, target in _TARGETS.items()}
"""Those that the Lab can show, since their rows need no design."""
DESIGN_EXAMPLES = (
    Example(
        "nhanes",
        "High cholesterol",
        "survey_weights=Sampling+weight&survey_strata=Stratum&cluster=Unit",
    ),
    Example("travel", "Chosen", "matched=Traveller"),
    Example(
        "voters",
        "Party",
        "multiclass=ordinal&order=Democrat&order=Independent&order=Republican",
    ),
)
EXAMPLES = PLAIN_EXAMPLES | {each.name: each for each in DESIGN_EXAMPLES}


def example_named(name: str) -> Example:
    if name not in EXAMPLES:
        raise Refusal(Message("example.unknown", name=name, names=tuple(EXAMPLES)))
    return EXAMPLES[name]
