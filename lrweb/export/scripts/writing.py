"""Puts a script together from a language's templates."""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from jinja2 import Environment

from lrweb.data.features.syntax import Syntax
from lrweb.data.features.terms import Term
from lrweb.export.scripts.recipe import Recipe
from lrweb.settings.file import SEPARATORS

Literal: TypeAlias = str | float | Iterable["Literal"] | None
_GAPS = {"python": "\n\n\n", "r": "\n\n"}
_DEFINED = re.compile(r"^(?:def )?(\w+)", re.MULTILINE)


def script(templates: Environment, language: str, recipe: Recipe, **values: object) -> str:
    """The head, the functions that are needed, and the analysis."""
    result, study, gap = recipe.result, recipe.result.study, _GAPS[language]
    values |= {
        "language": language,
        "recipe": recipe,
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

    def render(name: str, **more: object) -> str:
        return templates.get_template(f"{language}/{name}.j2").render(values | more).strip()

    analysis = [result.family.name, *["holdout"] * recipe.scores_held_rows]
    parts = ["\n\n".join(map(render, analysis))]
    # A function stands before those that it calls.
    functions = [*["preparing"] * bool(recipe.preparation.steps), "functions"]
    for function in gap.join(map(render, functions)).split(gap):
        if _uses(gap.join(parts), _DEFINED.findall(function)[0]):
            parts.insert(-1, function)
    code = gap.join(parts)
    return gap.join([render("head", uses=lambda name: _uses(code, name)), code]) + "\n"


def product(
    term: Term, syntax: Syntax, column: Callable[[str], str], literal: Callable[[str], str]
) -> str:
    tests = [f"({column(name)} == {literal(level)})" for name, level in term.levels]
    return " * ".join(tests + [syntax.curve(each, column(each.column)) for each in term.curves])


def _uses(code: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}([(),]|\.\w)", code))
