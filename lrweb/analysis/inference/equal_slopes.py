"""Where a family's predictors share their slopes: whether the data agree that they do."""

from dataclasses import replace

import numpy as np

from lrweb.analysis.fitting.training import Trained
from lrweb.analysis.inference.estimates import Estimates, TermTest
from lrweb.analysis.inference.sandwiches import working_covariance
from lrweb.analysis.inference.term_tests import wald_test_of
from lrweb.analysis.study.study import Study
from lrweb.core.distributions import SIGNIFICANCE
from lrweb.core.inference.wald import Wald
from lrweb.core.linalg import solve_damped
from lrweb.core.objective import Objective
from lrweb.core.solvers.likelihood import well_conditioned
from lrweb.core.work import Work
from lrweb.notices import Message, Notice, Remedy


def with_slope_tests(study: Study, trained: Trained, estimates: Estimates) -> Work[Estimates]:
    """Rao's score test, as Wald's test one scoring step into the model with unequal slopes.

    A fit of that model often has no valid probabilities, and this needs none.
    """
    if not trained.has_inference or trained.separation or not trained.effects:
        return estimates
    fit = trained.fits[0]
    tied, outputs = fit.objective, fit.objective.loss.outputs
    if tied.n_slopes == outputs or fit.estimate is None:
        return estimates
    loss = tied.loss.expected()
    free = Objective(tied.design, tied.target, loss, sample_weight=tied.sample_weight)
    conditioned, basis = well_conditioned(free)
    coef = np.asarray(np.linalg.solve(basis, free.flat(tied.expanded(fit.estimate.coef))))
    inverse = solve_damped(conditioned.hessian(coef), np.eye(free.size), 1e-15)
    there = replace(fit.estimate, coef=coef, covariance=inverse / free.total_weight)
    untied = replace(fit, objective=conditioned, estimate=there)
    covariance = yield from working_covariance(study, untied)
    stepped = Wald(coef - inverse @ conditioned.value_and_gradient(coef)[1], covariance)
    original = Wald.of(free, basis @ stepped.coefficients, basis @ covariance @ basis.T)

    def test(unequal: Wald, terms: list[int]) -> TermTest:
        at = np.add.outer(np.arange(outputs) * len(fit.terms), terms)
        block = unequal.covariance[np.ix_(at.ravel(), at.ravel())].reshape(at.shape * 2)
        differences = np.diff(unequal.coefficients[at], axis=0).ravel()
        spread = np.diff(np.diff(block, axis=0), axis=2).reshape(len(differences), -1)
        return replace(wald_test_of(differences, spread, estimates.df), name="score")

    by_effect = {columns: test(original, own) for columns, own in trained.effects.items()}
    # That of all the slopes is the same in any basis, and nearly collinear terms would cost digits.
    whole = test(stepped, list(range(1, len(fit.terms))))
    return replace(estimates, equal_slopes=whole, equal_slopes_by_effect=by_effect)


def slope_notices(estimates: Estimates) -> list[Notice]:
    test, by_effect = estimates.equal_slopes, estimates.equal_slopes_by_effect
    if test is None or not test.p_value < SIGNIFICANCE:
        return []
    worst = min(by_effect, key=lambda columns: np.nan_to_num(by_effect[columns].p_value, nan=1))
    message = Message("unequal_slopes", p=test.p_value, columns=worst)
    return [Notice(message, worst, (Remedy(Message("use_softmax"), "multiclass=softmax"),))]
