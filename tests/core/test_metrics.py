from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as reference
from statsmodels.stats.proportion import proportion_confint

from lrweb.core.metrics.delong import delong_test
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.ranking import Ranking
from lrweb.core.metrics.shares import wilson_interval
from lrweb.core.metrics.summary import score_folds


def score(probabilities, labels, sample_weight=None, threshold=0.5):
    return score_folds([Predictions.of(probabilities, labels, sample_weight)], threshold)


def tied_predictions(seed, n=200):
    random = np.random.RandomState(seed)
    probabilities = random.beta(2, 3, n).round(1).clip(0.05, 0.95)
    labels = (random.rand(n) < probabilities).astype(int)
    return probabilities, labels, random.randint(1, 5, n).astype(float)


@pytest.mark.parametrize("seed", range(3))
def test_weighted_scores_with_ties_equal_scikit_learns(seed):
    p, y, w = tied_predictions(seed)
    scores = score(p, y, w, threshold=0.4).to_dict(["no", "yes"])
    called = p >= 0.4
    expected = {
        "auc": reference.roc_auc_score(y, p, sample_weight=w),
        "average_precision": reference.average_precision_score(y, p, sample_weight=w),
        "log_loss": reference.log_loss(y, p, sample_weight=w),
        "brier": reference.brier_score_loss(y, p, sample_weight=w),
        "accuracy": reference.accuracy_score(y, called, sample_weight=w),
        "precision": reference.precision_score(y, called, sample_weight=w),
        "recall": reference.recall_score(y, called, sample_weight=w),
        "specificity": reference.recall_score(y, called, pos_label=0, sample_weight=w),
        "f1": reference.f1_score(y, called, sample_weight=w),
        "baseline_accuracy": reference.accuracy_score(y, 0 * y, sample_weight=w),
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-12)


def test_curves_equal_scikit_learns():
    p, y, w = tied_predictions(0)
    ranking = Ranking.of(p, y == 1, w)
    false, true, _ = reference.roc_curve(y, p, sample_weight=w, drop_intermediate=False)
    np.testing.assert_allclose(ranking.roc(), [false, true])
    precision, recall, _ = reference.precision_recall_curve(y, p, sample_weight=w)
    np.testing.assert_allclose(ranking.precision_recall(), [recall[-2::-1], precision[-2::-1]])


def test_gain_is_the_share_of_positives_among_the_likeliest_rows():
    ranking = Ranking.of(np.array([0.9, 0.8, 0.8, 0.1]), np.array([True, True, False, False]))
    np.testing.assert_allclose(ranking.gain(), [[0, 0.25, 0.75, 1], [0, 0.5, 1, 1]])


def test_scores_of_several_classes_equal_scikit_learns():
    random = np.random.RandomState(0)
    p = random.dirichlet([2, 2, 2], 12)[random.randint(12, size=300)]
    y = (random.rand(300, 1) > p.cumsum(axis=1)).sum(axis=1)
    scores = score(p, y)
    assert scores.auc == pytest.approx(reference.roc_auc_score(y, p, multi_class="ovr"))
    assert scores.log_loss == pytest.approx(reference.log_loss(y, p))
    assert scores.brier == pytest.approx(reference.brier_score_loss(y, p))
    np.testing.assert_array_equal(scores.confusion, reference.confusion_matrix(y, p.argmax(1)))
    np.testing.assert_allclose(
        [[each.precision, each.recall, each.f1, each.cases] for each in scores.by_class],
        np.transpose(reference.precision_recall_fscore_support(y, p.argmax(1))),
    )


def test_the_auc_interval_is_delongs_with_a_weight_as_repeated_rows():
    p, y, w = tied_predictions(1, n=60)
    every_p, every_y = np.repeat(p, w.astype(int)), np.repeat(y, w.astype(int))
    wins = (np.sign(every_p[every_y == 1, None] - every_p[every_y == 0]) + 1) / 2
    auc = wins.mean()
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    logits = np.log(auc / (1 - auc)) + np.array([-1, 1]) * 1.959964 * variance**0.5 / auc / (
        1 - auc
    )
    assert score(p, y, w).auc_interval == pytest.approx(1 / (1 + np.exp(-logits)))


def test_a_perfect_ranking_claims_no_interval():
    scores = score(np.array([0.1, 0.2, 0.8, 0.9]), np.array([0, 0, 1, 1]))
    assert (scores.auc, scores.auc_interval) == (1.0, None)


def test_folds_are_ranked_apart_so_that_constant_models_score_one_half():
    low = Predictions.of(np.full(3, 0.3), np.array([1, 1, 0]))
    high = Predictions.of(np.full(3, 0.6), np.array([1, 0, 0]))
    assert score_folds([low, high]).auc == 0.5


def test_scores_that_do_not_exist_are_none():
    scores = score(np.array([0.1, 0.2]), np.array([0, 0])).to_dict(["no", "yes"])
    assert [scores[name] for name in ("auc", "precision", "recall")] == [None] * 3


@pytest.mark.parametrize("costs", [(1, 1), (1, 9), (9, 1), (1000, 1), (0, 1), (1, 0)])
def test_no_threshold_costs_less_than_the_cheapest(costs):
    p, y, w = tied_predictions(2)

    def cost(threshold):
        return w @ np.where(p >= threshold, costs[0] * (y == 0), costs[1] * (y == 1))

    cheapest = Ranking.of(p, y == 1, w).cheapest_threshold(*costs)
    assert cost(cheapest) == min(map(cost, np.linspace(0, 1, 101)))


def test_calibration_bins_hold_equal_shares_of_the_rows():
    random = np.random.RandomState(0)
    p = np.sort(random.rand(100))
    y = random.rand(100) < p
    bins = Ranking.of(p, y).calibration(5)
    np.testing.assert_allclose(bins.predicted, p.reshape(5, 20).mean(axis=1))
    np.testing.assert_allclose(bins.observed, y.reshape(5, 20).mean(axis=1))
    expected = proportion_confint(y.reshape(5, 20).sum(axis=1), 20, method="wilson")
    np.testing.assert_allclose([bins.low, bins.high], expected, atol=1e-12)


def test_an_interval_for_none_or_all_ends_exactly_there():
    sizes = np.arange(1.0, 200)
    assert (wilson_interval(np.zeros_like(sizes), sizes)[0] == 0).all()
    assert (wilson_interval(np.ones_like(sizes), sizes)[1] == 1).all()


@pytest.mark.parametrize("probability", [1e-9, 0.3, 0.999])
def test_probabilities_that_differ_by_rounding_alone_are_tied(probability):
    positive = np.array([True, False])
    assert Ranking.of(np.array([np.nextafter(probability, 1), probability]), positive).auc() == 0.5
    assert Ranking.of(np.array([probability * (1 + 1e-11), probability]), positive).auc() == 1


@pytest.mark.parametrize("lowest_too", [False, True])
def test_a_case_that_rounding_puts_below_its_ties_keeps_their_placement(lowest_too):
    p, y, _ = tied_predictions(0)
    nudged = (np.arange(len(p)) % 2 == 0) & ((p > p.min()) | lowest_too)
    exact, rounded = (Predictions.of(x, y) for x in (p, np.where(nudged, np.nextafter(p, 0), p)))
    test = delong_test([exact], [rounded])
    assert (test.difference.value, test.p_value) == (0, None)
    units = np.arange(len(p)) // 4
    first, second = (score_folds([replace(x, units=units)]).auc_interval for x in (exact, rounded))
    assert first == second


def test_a_row_of_no_weight_changes_no_clustered_interval_wherever_it_ranks():
    p, y, w = tied_predictions(0)
    units = np.arange(len(p)) // 4
    more = Predictions.of(np.append(p, [0.0, 1.0]), np.append(y, [1, 0]), np.append(w, [0, 0]))
    plain = replace(Predictions.of(p, y, w), units=units)
    padded = replace(more, units=np.append(units, [0, 0]))
    assert score_folds([padded]).auc_interval == pytest.approx(score_folds([plain]).auc_interval)
