"""What a script must know to impute blanks and pool its fits."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.inference.result import Result

_FEWEST_IN_A_CLASS = 50


@dataclass(frozen=True)
class ScriptImputation:
    count: int
    seed: int
    incomplete: list[str]
    complete_df: float
    by_class: bool
    """Each class of the outcome is imputed apart, which keeps curves and interactions."""

    @classmethod
    def of(cls, result: Result) -> "ScriptImputation | None":
        study, pooled = result.study, result.estimates.pooled
        if pooled is None or study.imputations is None:
            return None
        incomplete = [name for name in study.features.by_name if name in study.imputations.blanks]
        terms = [term for term in study.features.terms if set(term.columns) & set(incomplete)]
        sources = [x for name in incomplete for x in study.prepared.preparation.sources([name])]
        curves = [term.curves[0].column for term in terms if term.curves]
        straight = all(len(term.columns) == 1 for term in terms) and all(
            len(set(each)) == len(each) for each in (curves, sources)
        )
        by_class = not straight and np.bincount(study.target).min() >= _FEWEST_IN_A_CLASS
        seed = study.settings.seed
        return cls(pooled.imputations, seed, incomplete, pooled.complete_df, bool(by_class))
