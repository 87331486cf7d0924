import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lrweb.analysis.validation.what_if import penalty_path
from lrweb.core.sampling.folds import make_folds
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Unanswered
from lrweb.settings.classify import Settings
from tests.analysis.models import fit, fitted

ALONG = [3, 12, 21, 30]


def tuned(link, classes=2, columns=5, strength=1.0):
    random = np.random.RandomState(0)
    x = random.randn(90, columns) * np.linspace(1, 30, columns) + 5
    score = strength * (x[:, 0] - 5) + random.logistic(size=90)
    y = np.digitize(score, [0.8] if classes == 2 else [-0.8, 0.8])
    table = table_from_columns({**{f"f{at}": each for at, each in enumerate(x.T)}, "y": y})
    result = fit(table, Settings.from_link(f"target=y&lambda=cv&folds=3&{link}"))
    return x, result.study.target, result


def reference(strength, n_rows, l1_ratio, rest):
    solver = "saga" if l1_ratio else "newton-cholesky"
    model = LogisticRegression(
        C=1 / strength / n_rows, l1_ratio=l1_ratio, solver=solver, tol=1e-9, max_iter=10**5
    )
    return make_pipeline(StandardScaler(), OneVsRestClassifier(model) if rest else model)


@pytest.mark.parametrize(
    ("classes", "l1_ratio", "multiclass"),
    [(2, 0, "softmax"), (2, 1, "softmax"), (3, 0, "softmax"), (3, 0.5, "softmax"), (3, 0, "ovr")],
)
def test_the_path_and_its_curve_equal_scikit_learns_along_their_length(
    classes, l1_ratio, multiclass
):
    x, y, result = tuned(f"l1_ratio={l1_ratio}&multiclass={multiclass}", classes)
    path, rest = finish(penalty_path(result)), multiclass == "ovr"
    for at in ALONG[l1_ratio > 0 :]:
        strength = path.scores.strengths[at]
        model = reference(strength, len(y), l1_ratio, rest).fit(x, y)[-1]
        expected = [each.coef_ for each in model.estimators_] if rest else model.coef_
        assert path.coefficients[at] == pytest.approx(np.ravel(expected), abs=1e-4)

        losses = []
        for train, test in ((fold.train.rows, fold.test.rows) for fold in make_folds(y, count=3)):
            model = reference(strength, len(train), l1_ratio, rest).fit(x[train], y[train])
            losses.append(log_loss(y[test], model.predict_proba(x[test])))
        assert path.scores.mean[at] == pytest.approx(np.mean(losses), abs=1e-4)
        assert path.scores.error[at] == pytest.approx(np.std(losses, ddof=1) / 3**0.5, abs=1e-4)
    assert result.pipeline.strength == path.scores.strengths[path.scores.mean.argmin()]


@pytest.mark.parametrize("link", ["balance=over", "balance=smote", "select=chi2&select_count=8"])
def test_neither_copies_of_rows_nor_selection_make_a_weak_penalty_look_good_on_noise(link):
    scores = tuned(link, columns=60, strength=0)[2].trained.tuning
    assert scores.mean[-1] > scores.mean[0] + 0.1


def test_a_strength_that_two_rows_cannot_choose_is_asked_for():
    columns = {"a": [1.5, 2.5], "b": [7.5, 3.5], "y": ["no", "yes"]}
    with pytest.raises(Unanswered) as stopped:
        fitted(columns)
    (question,) = stopped.value.questions
    results = [fitted(columns, f"target=y&{each.link}") for each in question.answers]
    assert [each.pipeline.strength for each in results] == [1, 0.1]
