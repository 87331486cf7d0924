"""The settings that every view has, and how a set of settings becomes a link and back."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Self

import param

from lrweb.link import VERSION, Pair, read_pairs, write_pairs
from lrweb.notices import Refusal
from lrweb.settings.fields import Choice, Field, Flag, Many, PerColumn, Real, Strength, Text, Whole
from lrweb.translation import N_, languages
from lrweb.wording import listing, paragraph, say

_MOST_PROBLEMS = 8
_MOST_QUOTED = 60
PARTS = (
    *("bar", "more", "player", "equation", "status", "about", "weights", "undo", "challenge"),
    *("controls", "data-controls", "model-controls", "optimizer-controls"),
    *("boundary", "surface", "sigmoid"),
)
"""What `hide` can name besides a setting, or a plot that a setting offers."""

_UNKNOWN = N_("The link's {key:q} is not a setting of this view.")
_INVALID = N_("The link's {pair:q} cannot be used: it must be {expected}.")
_REPEATED = N_("The link's {pair:q} cannot be used: it takes one value, and {later:q} follows.")
_NOTHING_TO_HIDE = N_("The link's {pair:q} cannot be used: the view has no such control or plot.")
_OTHER_VERSION = N_(
    "The link has version {given:q}, and this release knows only version {known}, "
    "so it may not give what its sender saw."
)


class BaseSettings(param.Parameterized):
    """A setting's link key is its name, less the `_` that keeps `lambda_` from being a keyword."""

    view = Choice(
        objects={"Lab": "lab", "Learn": "learn", "Classify": "classify"},
        label="View",
        doc="The view that the link opens.",
    )
    data = Text(default=None, label="Data", doc="The name of a built-in data set.")
    lambda_ = Strength(
        default=0.0,
        label="Penalty strength λ",
        doc="How hard large coefficients are penalised. cv picks the best value by "
        "cross-validation; cv1se picks the largest within one standard error of the best.",
    )
    l1_ratio = Real(
        default=0.0,
        bounds=(0, 1),
        step=0.05,
        label="L1 share",
        doc="0 is ridge (L2), 1 is the lasso (L1), and between them is the elastic net.",
    )
    standardize = Flag(
        default=True,
        label="Standardise before penalising",
        doc="The penalty acts on z-scored columns, so that units do not matter.",
    )
    multiclass = Choice(
        objects={"Softmax": "softmax", "One against the rest": "ovr"},
        label="Several classes",
        doc="One joint model of all classes, or one model for each class against the others.",
    )
    balance = Choice(
        objects={
            "None": "none",
            "Class weights": "weights",
            "Undersample": "under",
            "Oversample": "over",
            "SMOTE": "smote",
            "Ensemble of random parts": "ensemble",
            "Ensemble of clusters": "cluster",
        },
        label="Balance classes",
        doc="Gives a rare class more say in the fit. Only training rows are balanced.",
    )
    threshold = Real(
        default=0.5,
        bounds=(0, 1),
        step=0.01,
        label="Threshold",
        doc="The probability from which a row is called positive.",
    )
    folds = Whole(
        default=5,
        bounds=(2, 100),
        softbounds=(2, 20),
        label="Folds",
        doc="How many parts cross-validation cuts the rows into.",
    )
    seed = Whole(
        default=0,
        bounds=(0, 2**31 - 1),
        softbounds=(0, 100),
        label="Seed",
        doc="Decides every random choice. The same seed gives the same result.",
    )
    degree = Whole(
        default=1,
        bounds=(1, 8),
        label="Polynomial degree",
        doc="Adds powers of the numeric features, so that the boundary can bend.",
    )
    hide = Many(
        Text(), most=100, label="Hide", doc="A control or plot to leave out, for embedding."
    )

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except (TypeError, ValueError) as error:
            self.check_names(values)
            raise Refusal(paragraph(say("These settings cannot be used."), error)) from error
        if unknown := [part for part in self.hide if not self._can_hide(part)]:
            part = _cut(unknown[0])
            raise Refusal(say("There is no control or plot {part:q} to hide.", part=part))

    @classmethod
    @cache
    def fields(cls) -> dict[str, Field]:
        """Each setting by its name, in the order declared."""
        declared = cls.param.objects(instance=False)
        return {name: field for name, field in declared.items() if isinstance(field, Field)}

    @classmethod
    def check_names(cls, names: Iterable[str]) -> None:
        """Refuse a keyword that is no setting, and name the likeliest that is."""
        known = cls.fields()
        for name in (each for each in names if each not in known):
            from difflib import get_close_matches

            close = get_close_matches(name.lower(), known, 1)
            advice = say("Did you mean {name:q}?", name=close[0]) if close else None
            raise Refusal(paragraph(say("There is no setting {name:q}.", name=name), advice))

    @classmethod
    def from_link(cls, link: str) -> Self:
        """The settings of a link. Anything in it that cannot be used is refused."""
        settings, problems = cls.read_link(link)
        if problems:
            raise Refusal(paragraph(*problems))
        return settings

    @classmethod
    def read_link(cls, link: str) -> tuple[Self, list[str]]:
        """What is valid in a link, and a sentence on each thing that is not."""
        values, problems = cls._read_values(link)
        return cls(**values), problems

    def to_link(self) -> str:
        """The fragment, without its `#`. Defaults are left out, so they can never change."""
        pairs: list[Pair] = [("v", str(VERSION))]
        fields = self.fields()
        for name in dict.fromkeys(["view", *fields]):
            value = getattr(self, name)
            if name == "view" or value != fields[name].default:
                pairs.extend(fields[name].write(name.removesuffix("_"), value))
        return write_pairs(pairs)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.fields()}

    def replace(self, **changes: Any) -> Self:
        """A copy that later changes to these settings do not reach."""
        # Setting a parameter is slow, and most are at their defaults.
        fields = self.fields()
        own = {name: x for name, x in self.values().items() if x != fields[name].default}
        return type(self)(**own | changes)

    def changes_in(self, piece: str) -> dict[str, Any]:
        """The values that a piece of a link sets on top of these, as `replace` takes them."""
        changes, problems = self._read_values(piece)
        if problems:
            raise Refusal(paragraph(*problems))
        return self.joined(changes)

    def joined(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Values by column join those already here, unless there are none: that clears them."""
        by_column = (name for name, field in self.fields().items() if isinstance(field, PerColumn))
        return changes | {x: getattr(self, x) | changes[x] for x in by_column if changes.get(x)}

    @classmethod
    def _read_values(cls, link: str) -> tuple[dict[str, Any], list[str]]:
        named = {name.removesuffix("_"): (name, field) for name, field in cls.fields().items()}
        values: dict[str, Any] = {}
        problems: list[str] = []
        given: dict[str, str] = {}
        for key, text in read_pairs(link):
            stem, dot, column = key.partition(".")
            name, field = named.get(stem, ("", None))
            pair = _cut(f"{key}={text}")
            if key in ("v", "lang"):
                problems += _of_the_link(key, text)
            elif isinstance(field, PerColumn) and not (dot or text):
                values[name] = {}
            elif field is None or bool(dot) != isinstance(field, PerColumn):
                problems.append(say(_UNKNOWN, key=_cut(key)))
            elif key == "hide" and text and not cls._can_hide(text):
                problems.append(say(_NOTHING_TO_HIDE, pair=pair))
            else:
                try:
                    values[name] = field.read(values.get(name), column, text)
                except ValueError as expected:
                    problems.append(say(_INVALID, pair=pair, expected=expected))
                    continue
                repeatable = isinstance(field.item if isinstance(field, PerColumn) else field, Many)
                if not repeatable and (earlier := given.get(key, text)) != text:
                    problems.append(say(_REPEATED, pair=_cut(f"{key}={earlier}"), later=_cut(text)))
                given[key] = text
        return values, list(dict.fromkeys(problems))[:_MOST_PROBLEMS]

    @classmethod
    def _can_hide(cls, part: str) -> bool:
        fields = cls.fields()
        menus = (fields.get("tab"), getattr(fields.get("plot"), "item", None))
        plots = [name for menu in menus if isinstance(menu, Choice) for name in menu.objects]
        return part in (*PARTS, *plots, *(name.removesuffix("_") for name in fields))


def _of_the_link(key: str, text: str) -> list[str]:
    """The fault, if any, in a version or a language. Neither is part of an experiment."""
    if key == "v" and text != str(VERSION):
        return [say(_OTHER_VERSION, given=_cut(text), known=VERSION)]
    if key == "lang" and text not in languages():
        return [say(_INVALID, pair=_cut(f"{key}={text}"), expected=listing(languages(), "or"))]
    return []


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}…"
