"""What a further analysis is: what it is given, and the words, tables and plots that it gives."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from lrweb.analysis.inference.estimates import TermTest
from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.validate import Validation
from lrweb.core.work import Work
from lrweb.link import read_pairs
from lrweb.notices import Message, Notice, Refusal
from lrweb.plots.base import Plot
from lrweb.report.svg import plot_svg, svg_file
from lrweb.report.terminal import printable, text_block
from lrweb.report.text_table import TextTable
from lrweb.settings.classify import Settings
from lrweb.translation import N_, SOURCE_LANGUAGE, speaking
from lrweb.wording import say

T = TypeVar("T")
P = TypeVar("P", bound=Plot)

_NO_OPTION = N_("{name}={value} is not a choice here. Try {options:names_or12}.")


@dataclass(frozen=True)
class Selector:
    """A menu of the analysis's own. `options` maps each value to its label."""

    name: str
    label: str
    options: Mapping[str, str]
    chosen: str


@dataclass(frozen=True)
class Illustration(Generic[P]):
    """A plot yet to be drawn: the page makes it once, and draws on it for each new result."""

    name: str
    """Also its file's name."""
    title: str
    make: Callable[[], P]
    draw: Callable[[P], object]

    def drawn(self) -> P:
        self.draw(plot := self.make())
        return plot

    def svg(self) -> str:
        """As its file has it."""
        return svg_file(plot_svg(self.drawn().on_paper()))


@dataclass(frozen=True)
class Findings:
    words: Sequence[str] = ()
    hints: Sequence[str] = ()
    notices: Sequence[Notice] = ()
    tables: Sequence[TextTable] = ()
    choices: Sequence[Selector] = ()
    figures: Sequence[Illustration[Any]] = ()
    methods: str = ""
    """What the report's methods paragraph gains."""
    values: Mapping[str, object] = field(default_factory=dict)
    """The numbers, unrounded."""
    code: Sequence[str] = ()
    """Lines that come first, and keep their layout."""

    def __bool__(self) -> bool:
        return bool(self.words or self.hints or self.tables or self.figures)

    def __str__(self) -> str:
        rest = text_block([*self.words, *self.hints], self.notices, self.tables)
        return "\n".join([*map(printable, self.code), "", rest]) if self.code else rest

    def to_dict(self) -> dict[str, object]:
        tables = [
            {"title": x.title, "header": [*x.header], "rows": [row.cells for row in x.padded()]}
            for x in self.tables
        ]
        # Programs look values up by their labels, so those are the same in every language.
        with speaking(SOURCE_LANGUAGE):
            values = {name: _plain(value) for name, value in self.values.items()}
        return {
            **values,
            **{each.name: each.chosen for each in self.choices if each.name not in self.values},
            **({"code": [*self.code]} if self.code else {}),
            "words": [*self.words, *self.hints],
            "tables": tables,
            "notices": [each.to_dict() for each in self.notices],
        }


class Choosing:
    link: str
    strict: bool

    def choose(
        self,
        name: str,
        label: str,
        options: Mapping[str, str] | Iterable[str],
        default: str | None = None,
    ) -> Selector:
        labels = options if isinstance(options, Mapping) else {each: each for each in options}
        asked = dict(read_pairs(self.link)).get(name)
        if asked is not None and asked in labels:
            return Selector(name, label, labels, asked)
        if asked is not None and self.strict:
            raise Refusal(say(_NO_OPTION, name=name, value=asked, options=labels))
        return Selector(name, label, labels, next(iter(labels), "") if default is None else default)


@dataclass(frozen=True)
class Subject(Choosing):
    """What an analysis is about. `settings` has the threshold and the costs as they are now."""

    result: Result
    settings: Settings
    validation: Validation | None = None
    pinned: Result | None = None
    link: str = ""
    """The choices, as a piece of a link."""
    strict: bool = True
    """A typed choice that is no option is refused. In the page it is left from an earlier model."""
    remembered: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, work: Callable[..., Work[T]], *arguments: Hashable) -> Work[T]:
        """`work(result, *arguments)`, which another choice or the report need not repeat."""
        if (key := (work, *arguments)) not in self.remembered:
            self.remembered[key] = yield from work(self.result, *arguments)
        found: T = self.remembered[key]
        return found


class Further:
    key: ClassVar[str]
    """Its name in the command and in Python."""
    title: ClassVar[str]
    summary: ClassVar[str]
    choices: ClassVar[tuple[str, ...]] = ()
    follows: ClassVar[tuple[str, ...]] = ()
    """Settings that change it without changing the fit, and "validation" if it reads that."""
    uses_intervals: ClassVar[bool] = True
    """Whether the page works it out again when the slower intervals come in."""
    compares: ClassVar[bool] = False
    """Whether it needs a pinned model. In the command its choices are that model's settings."""

    def awaits_choices(self, subject: Subject) -> bool:
        """Whether there is nothing to show until someone says what, so that `all` passes it by."""
        return False

    def applies_to(self, result: Result) -> bool:
        return True

    def summary_for(self, result: Result) -> str:
        return say(self.summary)

    def findings(self, subject: Subject) -> Work[Findings]:
        raise NotImplementedError

    def section(self, findings: Findings) -> str:
        """As the command prints it."""
        return f"== {say(self.title)} ==\n\n{findings}\n"

    def findings_if_any(self, subject: Subject) -> Work[Findings]:
        """For a document: none if it does not apply, and the reason if it has no answer."""
        if not self.applies_to(subject.result):
            return Findings()
        try:
            return (yield from self.findings(subject))
        except Refusal as refusal:
            return Findings(hints=[str(refusal)])


Found = Mapping[Further, Findings]


def _plain(value: Any) -> object:
    """As JSON can hold it."""
    if isinstance(value, Message):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if is_dataclass(value):
        names = [each.name for each in fields(value)] + ["p_value"] * isinstance(value, TermTest)
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
