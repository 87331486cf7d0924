"""Every odds ratio of a result in one list, for tables and plots."""

from dataclasses import dataclass

from lrweb.analysis.contrasts import contrasts, held_at, odds_ratios
from lrweb.analysis.estimates import Effect
from lrweb.analysis.result import Result
from lrweb.data.features import Category


@dataclass(frozen=True)
class OddsRatio:
    column: str
    label: str
    """The whole comparison: "male against female", "per 10"."""
    name: str
    """As short as can be, with the column: "Sex: male", "Age: per 10"."""
    outcome_class: str
    ratio: Effect


def all_odds_ratios(result: Result) -> list[OddsRatio]:
    """Class by class, in the order of the columns."""
    by_class: dict[str, list[OddsRatio]] = {}
    for column in result.pipeline.features.inputs:
        for contrast in contrasts(result, column):
            label, name = contrast.label, f"{column.name}: {contrast.label}"
            if isinstance(column, Category):
                label += f" against {column.levels[0]}"
            label += held_at(result, contrast)
            for outcome_class, ratio in odds_ratios(result, contrast).items():
                effect = OddsRatio(column.name, label, name, outcome_class, ratio)
                by_class.setdefault(outcome_class, []).append(effect)
    return [effect for effects in by_class.values() for effect in effects]
