import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from lrweb.data.generators.catalogue import GENERATORS
from lrweb.data.generators.stories import house_prices

every_set = pytest.mark.parametrize("generator", GENERATORS.values(), ids=GENERATORS)


def fitted(features, labels):
    return LogisticRegression(C=1e4, solver="newton-cholesky").fit(features, labels)


def accuracy(name, degree):
    features, labels = GENERATORS[name].draw()
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(features)
    return fitted(terms, labels).score(terms, labels)


def a_line_separates(features, labels):
    signed = (2 * labels - 1)[:, None] * np.column_stack([np.ones(len(labels)), features])
    costs = np.zeros(signed.shape[1])
    return linprog(costs, -signed, -np.ones(len(labels)), bounds=(None, None)).success


@every_set
def test_a_seed_always_gives_the_same_rounded_rows(generator):
    features, labels = generator.draw(seed=3)
    assert features.shape == (generator.size, len(generator.features))
    assert np.array_equal(features, features.round(3))
    assert np.array_equal(features, generator.draw(seed=3).features)
    assert np.array_equal(labels, generator.draw(seed=3).labels)
    assert not np.array_equal(features, generator.draw(seed=4).features)


@every_set
@pytest.mark.parametrize("share", [0.0, 1.0])
@pytest.mark.parametrize("size", [1, 13])
def test_every_class_keeps_two_rows_at_the_extremes(generator, size, share):
    features, labels = generator.draw(size=size, noise=0.0, share=share)
    assert np.isfinite(features).all()
    assert np.bincount(labels, minlength=len(generator.classes)).min() >= 2


@every_set
def test_share_is_the_last_class_s_part_of_the_rows(generator):
    labels = generator.draw(size=200, share=0.15).labels
    assert np.bincount(labels)[-1] == 30


def test_a_larger_size_leaves_the_earlier_rows_in_place():
    few, many = (GENERATORS["blobs"].draw(size=size).features for size in (100, 110))
    assert (few == many[:100]).all(axis=1).mean() > 0.95


@pytest.mark.parametrize("name", ["blobs", "applicants"])
def test_noise_makes_the_classes_harder_to_tell_apart(name):
    samples = [GENERATORS[name].draw(size=400, noise=noise) for noise in (0.3, 1.0, 3.0)]
    quiet, usual, loud = (fitted(*sample).score(*sample) for sample in samples)
    assert quiet > usual > loud


@pytest.mark.parametrize("name", [n for n, g in GENERATORS.items() if len(g.classes) == 2])
def test_only_the_separable_set_separates(name):
    assert a_line_separates(*GENERATORS[name].draw()) == (name == "separable")


@pytest.mark.parametrize(("name", "degree"), [("circles", 2), ("xor", 2), ("moons", 3)])
def test_curved_sets_need_the_degree_that_they_name(name, degree):
    assert accuracy(name, degree) > max(0.92, accuracy(name, degree - 1) + 0.05)


def test_adjusting_for_severity_flips_the_sign_of_dose():
    features, labels = GENERATORS["confounder"].draw()
    assert fitted(features[:, :1], labels).coef_[0, 0] < -0.2
    assert fitted(features, labels).coef_[0, 0] > 0.5


def test_only_three_features_of_the_sparse_set_matter():
    weights = np.abs(fitted(*GENERATORS["sparse"].draw(size=3000)).coef_[0])
    assert weights[:3].min() > 5 * weights[3:].max()


def test_the_low_rank_set_has_two_large_singular_values():
    values = np.linalg.svd(fitted(*GENERATORS["low-rank"].draw(size=3000)).coef_, compute_uv=False)
    assert values[1] > 10 * values[2]


def test_squared_error_on_a_sigmoid_has_two_valleys():
    features, labels = GENERATORS["two-valleys"].draw()

    def error(weights):
        return np.mean((expit(weights[0] + weights[1] * features[:, 0]) - labels) ** 2)

    from_zero, from_steep = minimize(error, [0.0, 0.0]), minimize(error, [0.0, 2.0])
    assert from_zero.fun > from_steep.fun + 0.03
    assert from_zero.x[1] < 0 < from_steep.x[1] < 10


def test_outlier_moves_one_malignant_tumour_and_nothing_else():
    before, after = GENERATORS["tumours"].draw(), GENERATORS["tumours"].draw(outlier=25.0)
    (moved,) = np.flatnonzero(before.features != after.features)
    assert (after.features[moved, 0], after.labels[moved]) == (25.0, 1)
    assert GENERATORS["blobs"].draw(outlier=25.0).features.max() < 25


def test_house_prices_follow_a_curve():
    areas, prices = house_prices(seed=0, size=200)
    line, curve = (np.polyfit(areas, prices, degree, full=True)[1][0] for degree in (1, 2))
    assert curve < 0.6 * line
