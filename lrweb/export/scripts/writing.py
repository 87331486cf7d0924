"""Puts a script together from a language's templates."""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from jinja2 import Environment

from lrweb.analysis.inference.result import Result
from lrweb.data.features.syntax import Syntax
from lrweb.data.features.terms import Term
from lrweb.export.scripts.effects import (
    ScriptedEffects,
    scripted_risks,
    scripted_sample,
    scripted_subgroups,
)
from lrweb.export.scripts.recipe import Recipe
from lrweb.export.scripts.remarks import remarks
from lrweb.settings.file import SEPARATORS
from lrweb.translation import SOURCE_LANGUAGE, speaking

Literal: TypeAlias = str | float | Iterable["Literal"] | None
_GAPS = {"python": "\n\n\n", "r": "\n\n"}
_DEFINED = re.compile(r"^(?:def )?(\w+)", re.MULTILINE)


@speaking(SOURCE_LANGUAGE)
def script(
    templates: Environment,
    language: str,
    result: Result,
    worded: Callable[[Recipe], dict[str, object]],
    **shared: object,
) -> str:
    """The head, the functions that are needed, and the analysis with any subgroups.

    `worded` gives a recipe's columns, terms and steps in this language. Labels and comments are
    English, so that an analysis has one script whoever exports it.
    """
    recipe, gap = Recipe(result), _GAPS[language]

    def renderer(effects: ScriptedEffects) -> Callable[..., str]:
        values = {"language": language, **shared, **_values(effects), **worded(effects.recipe)}
        return lambda name, **more: (
            templates.get_template(f"{language}/{name}.j2").render(values | more).strip()
        )

    render = renderer(scripted_risks(recipe))
    analysis = [render(result.family.name), render("effects/sample", **scripted_sample(recipe))]
    if recipe.scores_held_rows:
        analysis.append(render("holdout"))
    for done, (name, effects) in enumerate(scripted_subgroups(result)):
        again = renderer(effects)(result.family.name, cells_are_read=True)
        analysis.append(render("effects/subgroups", by=name, analysis=again, first=not done))
    parts = ["\n\n".join(filter(None, analysis))]
    prepares = recipe.preparation.steps or result.study.settings.subgroup
    libraries = ["preparing", "functions"] if prepares else ["functions"]
    # A function stands before those that it calls.
    for function in (each for name in libraries for each in render(name).split(gap)):
        if _uses(gap.join(parts), _DEFINED.findall(function)[0]):
            parts.insert(-1, function)
    code = gap.join(parts)
    return gap.join([render("head", uses=lambda name: _uses(code, name)), code]) + "\n"


def _values(effects: ScriptedEffects) -> dict[str, object]:
    recipe = effects.recipe
    result, study = recipe.result, recipe.result.study
    return {
        "recipe": recipe,
        "remarks": remarks,
        "effects": effects,
        "cells_are_read": False,
        "study": study,
        "outcome": study.outcome,
        "table": study.source,
        "layout": study.source.layout,
        "separator": SEPARATORS.get(study.source.layout.separator or ""),
        "strength": result.pipeline.strength,
        "has_inference": result.trained.has_inference,
        "imputing": recipe.imputing,
        "df": result.estimates.df,
        "profile": result.estimates.intervals == "profile",
    }


def product(
    term: Term, syntax: Syntax, column: Callable[[str], str], literal: Callable[[str], str]
) -> str:
    tests = [f"({column(name)} == {literal(level)})" for name, level in term.levels]
    return " * ".join(tests + [syntax.curve(each, column(each.column)) for each in term.curves])


def _uses(code: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}([(),]|\.\w)", code))
