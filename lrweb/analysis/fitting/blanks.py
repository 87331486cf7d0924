"""What a blank says about the outcome, learnt after the fit so that no coefficient moves."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.analysis.study.outcome import Labelled
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.distributions import SIGNIFICANCE, chi_square_p_value
from lrweb.core.families.base import Family
from lrweb.core.solvers.shifts import Shifts, fit_shifts
from lrweb.data.features.encoding import encode
from lrweb.data.table import Table


def with_blank_shifts(pipeline: Pipeline, study: Study) -> Pipeline:
    """Give a shift to each input whose blank rows differ from the model by more than chance."""
    table = study.table
    gaps = [table[name].blank for name in pipeline.features.by_name if table[name].blank.any()]
    if not gaps:
        return pipeline
    rows, target, sample_weight = study.known_cases
    wanted = np.logical_or.reduce(gaps)[rows] & (target >= 0)
    if not wanted.any():
        return pipeline
    scored, blank = _score(pipeline, table, (rows[wanted], target[wanted], sample_weight[wanted]))
    if study.settings.reweights_classes:
        # Balancing moves every row's odds, and that much is no news about a blank.
        whole = _score(pipeline, table, study.cases)[0]
        level = whole.shifts([np.ones(len(whole.target), bool)]).values
        scored = replace(scored, eta=scored.eta + level)
    active = pipeline.active_inputs
    telling = {name: own for name, own in blank.items() if name in active and scored.differs(own)}
    if not telling:
        return pipeline
    shifts = scored.shifts(list(telling.values())).values
    return replace(pipeline, blank_shifts=dict(zip(telling, shifts.T, strict=True)))


@dataclass(frozen=True)
class _Scored:
    family: Family
    eta: Matrix
    target: Indices
    sample_weight: Vector

    def differs(self, group: Mask) -> bool:
        """A likelihood-ratio test, which the prior keeps a handful of rows from passing."""
        degrees = len(self.family.compared)
        return chi_square_p_value(2 * self.shifts([group]).gain, degrees) < SIGNIFICANCE

    def shifts(self, groups: list[Mask]) -> Shifts:
        rows = np.logical_or.reduce(groups) & np.isfinite(self.eta).all(axis=0)
        marks = np.array([group[rows] for group in groups], dtype=float)
        cases = self.target[rows], self.sample_weight[rows]
        return fit_shifts(self.family, self.eta[:, rows], marks, *cases)


@np.errstate(over="ignore", invalid="ignore")  # A row that was not fitted can hold anything.
def _score(pipeline: Pipeline, table: Table, cases: Labelled) -> tuple[_Scored, dict[str, Mask]]:
    rows, target, sample_weight = cases
    encoded = encode(pipeline.features, table, rows)
    eta = pipeline.linear_predictor(encoded.values)
    return _Scored(pipeline.family, eta, target, sample_weight), encoded.blank
