import itertools
import json
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from lrweb.analysis.complete import as_decided, results_json
from lrweb.analysis.validation import held_out
from lrweb.analysis.validation import validate as validating
from lrweb.analysis.validation.held_out import fit_fold, folds_of
from lrweb.analysis.validation.thresholds import rare_class_notice, threshold_by_cost
from lrweb.analysis.validation.validate import validate
from lrweb.analysis.validation.what_if import compare_balancing, learning_curve
from lrweb.core.families.catalogue import family_for
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Refusal
from lrweb.report.validation import headline
from lrweb.settings.classify import Settings
from tests.analysis import models
from tests.analysis.models import fit

EXACT = {"solver": "newton-cholesky", "tol": 1e-12}
SCORERS = {
    "auc": ("roc_auc_ovr", 1),
    "accuracy": ("accuracy", 1),
    "log_loss": ("neg_log_loss", -1),
    "brier": ("neg_brier_score", -1),
}


def signal(n=240, classes=2, seed=0):
    """Whole-numbered features, so that many probabilities tie."""
    random = np.random.RandomState(seed)
    x = random.randint(12, size=(n, 2)).astype(float)
    score = (x - 5.5) @ [0.3, -0.2] + random.logistic(size=n)
    return x, np.digitize(score, [0.8] if classes == 2 else [-0.8, 0.8])


def table_of(x, y, **more):
    return table_from_columns({**{f"f{at}": each for at, each in enumerate(x.T)}, **more, "y": y})


def analysed(table, link=""):
    result = fit(table, Settings.from_link(f"target=y&{link}"))
    return SimpleNamespace(result=result, validation=finish(validate(result)))


def codes(analysis):
    return [notice.code for notice in analysis.validation.notices]


@pytest.mark.parametrize(
    ("link", "classes", "options"),
    [
        ("", 2, {"C": np.inf}),
        ("", 3, {"C": np.inf}),
        ("balance=weights", 2, {"C": np.inf, "class_weight": "balanced"}),
        ("balance=weights&lambda=0.05", 3, {"C": 1 / (0.05 * 192), "class_weight": "balanced"}),
        ("class_weight.1=4", 2, {"C": np.inf, "class_weight": {0: 1, 1: 4}}),
        ("lambda=0.1", 2, {"C": 1 / (0.1 * 192)}),
    ],
)
def test_scores_equal_scikit_learns_on_the_same_folds(link, classes, options):
    x, y = signal(classes=classes)
    x[::7, 0] = np.nan
    analysis = analysed(table_of(x, y), f"missing=fill&{link}")
    folds = [(fold.train.rows, fold.test.rows) for fold in folds_of(analysis.result.study)]
    found = analysis.validation.to_dict(0.5)
    by_fold = []
    for train, test in folds:
        weights = compute_sample_weight(options.get("class_weight"), y[train])
        steps = SimpleImputer(strategy="median"), StandardScaler()
        model = make_pipeline(*steps, LogisticRegression(C=options["C"], **EXACT))
        weighting = dict.fromkeys(
            ["standardscaler__sample_weight", "logisticregression__sample_weight"], weights
        )
        model.fit(x[train], y[train], **weighting)
        by_fold.append(
            [sign * get_scorer(name)(model, x[test], y[test]) for name, sign in SCORERS.values()]
        )
    assert [found[name] for name in SCORERS] == pytest.approx(np.mean(by_fold, axis=0), abs=1e-7)


@pytest.mark.parametrize("link", ["", "lambda=cv&l1_ratio=1", "balance=under"])
def test_weights_are_validated_as_the_repeated_rows_would_be(link):
    x, y = signal(60)
    weights = np.random.RandomState(0).randint(1, 4, 60)
    weighted = analysed(table_of(x, y, w=weights), f"weights=w&{link}").validation
    repeated = analysed(table_of(x.repeat(weights, 0), y.repeat(weights)), link).validation
    assert weighted.metrics(0.5).log_loss == pytest.approx(repeated.metrics(0.5).log_loss, abs=1e-7)


def test_four_lines_of_trials_give_five_folds_of_cases():
    table = table_from_columns({"dose": [1, 2, 3, 4], "n": [50] * 4, "y": [5, 20, 30, 45]})
    validation = analysed(table, "trials=n&feature=dose").validation
    assert [fold.sample_weight.sum() for fold in validation.folds] == [40] * 5


def noise(seed, n=100, columns=50, positives=10):
    random = np.random.RandomState(seed)
    x = random.randn(n, columns).round(3)
    return x, random.permutation(np.arange(n) < positives).astype(int)


def assert_chance(aucs):
    """Within three standard errors, for a test that would also notice a shift of 0.1."""
    reach = 3 * np.std(aucs, ddof=1) / np.sqrt(len(aucs))
    assert reach < 0.1
    assert abs(np.mean(aucs) - 0.5) <= reach


def test_oversampling_ten_positives_among_fifty_noise_columns_scores_chance():
    tables = (table_of(*noise(seed)) for seed in range(25))
    validations = (analysed(table, "balance=over&lambda=0.1").validation for table in tables)
    assert_chance([each.metrics(0.5).auc for each in validations])


def test_no_mix_of_filling_selection_balancing_and_tuning_finds_signal_in_noise():
    """Each mix gets its own noise, and each single choice is judged over the mixes that have it."""
    choices = (
        [f"select={each}&select_count=2" for each in ("none", "chi2", "subset")],
        [f"balance={each}" for each in Settings.param.balance.objects],
        ["lambda=0", "lambda=cv", "lambda=cv1se&l1_ratio=1"],
    )
    aucs = {}
    for seed, mix in enumerate(itertools.product(*choices)):
        x, y = noise(seed, n=120, columns=12, positives=40)
        x[np.random.RandomState(seed).rand(*x.shape) < 0.1] = np.nan
        link = "&".join([*mix, "missing=fill&folds=2"])
        aucs[mix] = analysed(table_of(x, y), link).validation.metrics(0.5).auc
    assert_chance(list(aucs.values()))
    for choice in itertools.chain(*choices):
        assert_chance([auc for mix, auc in aucs.items() if choice in mix])


@pytest.mark.parametrize("balance", Settings.param.balance.objects)
def test_a_folds_model_owes_nothing_to_the_rows_it_is_scored_on(balance):
    x, y = noise(0, n=60, columns=5, positives=20)
    x[::5, 1] = np.nan
    link = f"missing=fill&select=chi2&select_count=3&lambda=cv&folds=2&balance={balance}"
    before = analysed(table_of(x, y), link)
    others = folds_of(before.result.study)[0].test.rows[1:]
    x[others] = 100 + 10 * y[others, None] + x[others]
    after = analysed(table_of(x, y), link)
    assert after.validation.folds[0].probabilities[0] == pytest.approx(
        before.validation.folds[0].probabilities[0], abs=1e-7
    )


def test_grouped_folds_do_not_reward_recognising_the_patient():
    x, y = noise(0, n=40, columns=30, positives=20)
    table = table_of(x.repeat(5, 0), y.repeat(5), patient=np.arange(40).repeat(5))
    assert analysed(table, "lambda=0.01&omit=patient").validation.metrics(0.5).auc > 0.9
    grouped = analysed(table, "lambda=0.01&group=patient")
    assert grouped.validation.metrics(0.5).auc < 0.7
    assert "patient" not in grouped.result.pipeline.features.by_name


def test_a_level_that_occurs_in_one_row_does_not_stop_cross_validation():
    x, y = signal(80)
    analysis = analysed(table_of(x, y, g=["rare", *["a", "b"] * 39, "a"]))
    assert len(analysis.validation.pooled.labels) == 80
    assert np.isfinite(analysis.validation.pooled.probabilities).all()


def test_folds_that_separate_are_counted():
    y = np.repeat([0, 1], 15)
    y[3] = 1
    analysis = analysed(table_of(np.arange(30.0)[:, None] ** 1.5, y))
    assert analysis.result.pipeline.method == "mle"
    assert analysis.validation.separated_folds == 1
    assert "fold_separation" in codes(analysis)


def test_a_rare_class_limits_the_folds_and_a_single_row_prevents_them():
    few = analysed(table_of(*noise(0, n=40, columns=1, positives=3)))
    assert (len(few.validation.folds), "fewer_folds" in codes(few)) == (3, True)
    one = analysed(table_of(*noise(0, n=40, columns=1, positives=1)))
    results = json.loads(results_json(one.result, one.validation))
    assert results["cross_validation"] is None
    assert "not_validated" in [notice["code"] for notice in results["notices"]]


@pytest.mark.parametrize("kind", ["number", "middle", "category"])
def test_a_column_that_nearly_gives_the_answer_away_is_named(kind):
    x, y = signal(1000)
    random = np.random.RandomState(1)
    told = np.where(np.arange(1000) < 6, 1 - y, y) if kind == "category" else y
    leak = {
        "number": 4 * told + random.randn(1000),
        "middle": np.where(told, 0, random.choice([-9, 9], 1000)) + random.randn(1000),
        "category": np.where(told, "refunded", "open"),
    }[kind]
    notices = analysed(table_of(x, y, leak=leak)).validation.notices
    assert [each.columns for each in notices if each.code == "giveaway"] == [("leak",)]


def test_many_small_levels_are_not_taken_for_a_giveaway():
    x, y = signal(60)
    town = [f"t{each}" for each in np.arange(60) % 50]
    assert "giveaway" not in codes(analysed(table_of(x, y, town=town), "lambda=1&include=town"))


def test_a_test_file_is_scored_by_the_fitted_model():
    (x, y), (new_x, new_y) = signal(), signal(seed=1)
    result = analysed(table_of(x, y)).result
    validation = finish(validate(result, table_of(new_x, ["", "7", *new_y[2:]])))
    expected = LogisticRegression(C=np.inf, **EXACT).fit(x, y).predict_proba(new_x[2:])[:, 1]
    results = json.loads(results_json(result, validation))
    assert results["test_file"]["auc"] == pytest.approx(roc_auc_score(new_y[2:], expected))
    assert results["cross_validation"] is None
    assert "2 test rows" in validation.notices[-1].message
    with pytest.raises(Refusal, match='no column "y"'):
        finish(validate(result, table_from_columns({"f0": new_x[:, 0], "f1": new_x[:, 1]})))


def test_moving_the_threshold_afterwards_gives_the_results_of_fitting_with_it():
    table = table_of(*signal())
    first, moved = analysed(table), analysed(table, "threshold=0.2")
    decided = as_decided(first.result, Settings(threshold=0.2))
    assert results_json(decided, first.validation) == results_json(moved.result, moved.validation)


def test_the_threshold_from_costs_is_the_break_even_probability():
    validation = analysed(table_of(*signal())).validation
    assert threshold_by_cost(validation, Settings(cost_fp=10, cost_fn=40)) == 0.2
    assert threshold_by_cost(validation, Settings(cost_fp=9999, cost_fn=1)) == 0.9999


def test_for_a_rare_class_a_lower_threshold_is_suggested_before_weights():
    validation = analysed(table_of(*noise(0, columns=1))).validation
    remedies = rare_class_notice(validation, Settings()).remedies
    assert [each.link for each in remedies] == ["threshold=0.1", "balance=weights"]
    assert rare_class_notice(validation, Settings(threshold=0.1)) is None
    assert rare_class_notice(analysed(table_of(*signal())).validation, Settings()) is None


def test_the_learning_curve_ends_at_the_cross_validated_score():
    analysis = analysed(table_of(*signal()))
    curve = finish(learning_curve(analysis.result))
    assert list(curve.sizes) == pytest.approx([19, 38, 77, 134, 192], abs=1)
    assert curve.held_out[-1] == pytest.approx(analysis.validation.metrics(0.5).auc)


def test_each_balancing_method_side_by_side_is_what_choosing_it_gives():
    x, y = signal(150)
    table = table_of(x, y, g=list("abc") * 50)
    compared = finish(compare_balancing(analysed(table).result))
    plain = compared.pop("none").metrics(0.5).by_class[1].recall
    for method, validation in compared.items():
        chosen = analysed(table, f"balance={method}").validation
        assert validation.metrics(0.5).log_loss == pytest.approx(chosen.metrics(0.5).log_loss)
        assert validation.metrics(0.5).by_class[1].recall > plain


def test_a_fold_lets_go_of_its_rows_before_the_next_is_fitted(monkeypatch):
    samples = []

    def watched(*arguments):
        assert not any(sample() for sample in samples)
        trained = yield from fit_fold(*arguments)
        samples.append(weakref.ref(trained.sample))
        return trained

    monkeypatch.setattr(held_out, "fit_fold", watched)
    finish(validate(models.fitted(models.patients(), f"{models.MAIN}&lambda=0.01")))
    assert len(samples) == 5


def test_a_moved_threshold_is_judged_by_what_it_finds_and_not_by_accuracy():
    validation = analysed(table_of(*signal())).validation
    pooled = validation.pooled
    found = (pooled.probabilities[pooled.labels == 1, 1] >= 0.2).mean()
    assert f"threshold of 0.2, it found {found:.0%}" in headline(validation, 0.2)
    assert "it found" not in headline(validation, 0.5)


def test_a_nearly_perfect_auc_is_not_rounded_to_perfect():
    chances = np.linspace(0.01, 0.99, 200)
    labels = (np.arange(200) >= 100) * 1
    labels[[99, 100]] = 1, 0
    fold = Predictions(np.column_stack([1 - chances, chances]), labels, np.ones(200))
    validation = validating.Validation(("no", "yes"), family_for(2), (fold,))
    assert "AUC 0.999;" in headline(validation, 0.5)
