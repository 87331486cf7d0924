import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.families.catalogue import family_for
from lrweb.core.objective import Objective
from lrweb.core.solvers.selection import Association, best_subset, chi_square
from lrweb.core.work import finish


def alone(n_features):
    return [[term] for term in range(1, n_features + 1)]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_statistic_of_a_category_is_pearsons(n_classes):
    random = np.random.RandomState(0)
    codes, labels = random.randint(4, size=90), random.randint(n_classes, size=90)
    weights = random.randint(1, 4, 90).astype(float)
    design = Design.standardized([Coded(codes, 3)], 90, weights)
    counts = np.zeros((4, n_classes))
    np.add.at(counts, (codes, labels), weights)
    expected = stats.chi2_contingency(counts)
    found = Association.of(family_for(n_classes), design, labels, weights).chi_square([1, 2, 3])
    assert found == pytest.approx((expected.statistic, expected.dof))


def test_chi_square_keeps_the_strongest_columns_whatever_their_units():
    random = np.random.RandomState(1)
    x = random.randn(200, 8)
    y = 1.0 * (x[:, 2] - x[:, 5] + random.randn(200) > 0)
    strongest = np.argsort([stats.pearsonr(column, y).pvalue for column in x.T])[:4]
    x = np.column_stack([x * 10.0 ** np.arange(-4, 4), np.full(200, 7.0)])
    chosen = finish(chi_square(Objective(Design.plain(x), y), alone(9), 4))
    assert list(chosen) == sorted(strongest)


@pytest.mark.parametrize("seed", range(3))
def test_best_subset_equals_fitting_every_subset(seed):
    random = np.random.RandomState(seed)
    x = random.randn(120, 7) + random.randn(120, 1)
    y = 1.0 * (x[:, :4] @ [1, -1, 0.5, 0.4] + random.logistic(size=120) > 0)
    expected = min(
        itertools.combinations(range(7), 3),
        key=lambda subset: sm.Logit(y, sm.add_constant(x[:, subset])).fit(disp=0).aic,
    )
    assert finish(best_subset(Objective(Design.plain(x), y), alone(7), 3)) == expected


def test_best_subset_swaps_out_a_decoy_among_too_many_subsets_to_list():
    random = np.random.RandomState(0)
    x = random.randn(600, 60)
    score = x[:, 1:4].sum(axis=1)
    x[:, 0] += score
    objective = Objective(Design.plain(x), 1.0 * (2 * score + random.logistic(size=600) > 0))
    assert finish(chi_square(objective, alone(60), 1)) == (0,)
    assert finish(best_subset(objective, alone(60), 3)) == (1, 2, 3)


@pytest.mark.parametrize("multiclass", ["softmax", "ordinal"])
@pytest.mark.parametrize("absent", range(4))
def test_a_class_without_rows_changes_no_statistic(multiclass, absent):
    random = np.random.RandomState(0)
    design, labels = Design.plain(random.randn(60, 2)), random.randint(3, size=60)
    found, expected = (
        Association.of(family_for(n, multiclass), design, codes, np.ones(60)).chi_square([1, 2])
        for n, codes in [(4, labels + (labels >= absent)), (3, labels)]
    )
    assert found == pytest.approx(expected)
