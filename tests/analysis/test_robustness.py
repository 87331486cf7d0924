"""Small awkward tables under random settings give a sound result or a refusal, nothing else."""

import json
import re

import numpy as np
import pytest

from lrweb.analysis.effects import diagnostics, margins
from lrweb.analysis.effects import model_tests as likelihood
from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.fitting.training import train
from lrweb.core.work import finish
from lrweb.notices import Refusal
from lrweb.report.further.comparison import verdict
from lrweb.report.sentences import effect_sentences, summary
from lrweb.report.tables import crude_and_adjusted_tables
from tests.analysis.models import blanked, fitted, with_remedy

OPTIONS = [
    *("method=mle", "method=firth", "intervals=profile", "errors=robust", "cluster=g"),
    *("missing=fill", "multiclass=ovr", "positive=1", "weights=w", "degree=2", "per.a=sd"),
    *("shape.a=spline3", "shape.b=log", "shape.b=poly3", "reference.b=", "reference.flag=1"),
    *("interaction=a:g", "interaction=flag:g", "interaction=a:b", "lambda=0.05&l1_ratio=1"),
    *("survey_weights=w", "balance=under", "select=chi2&select_count=2"),
]


def awkward_study(random):
    rows = random.choice([4, 9, 25, 80])
    a, b = random.normal(size=rows).round(1), random.poisson(2, rows)
    score = random.choice([0, 2, 50]) * a + random.logistic(size=rows)
    columns = {
        "a": blanked(a * random.choice([1, 1e6]), random.rand(rows) < random.choice([0, 0.2])),
        "b": b,
        "flag": 1 * (random.rand(rows) < 0.2),
        "g": blanked(random.choice(list("pqrs"), rows, p=[0.6, 0.2, 0.15, 0.05]), [0]),
        "w": random.randint(0, 4, rows),
        "y": np.digitize(score, [0] if random.rand() < 0.7 else [-1, 1]),
    }
    options = list(random.choice(OPTIONS, random.randint(4), replace=False))
    if random.rand() < 0.1:
        columns |= {"n": b + 2, "y": random.binomial(b + 2, 1 / (1 + np.exp(-score / 50)))}
        options.append("trials=n")
    return columns, "&".join(["target=y", *options])


def everything(result):
    """Compute all that the page can show, and return the prose among it."""
    json.dumps(result.to_dict(), allow_nan=False)
    likelihood.fit_statistics(result)
    finish(likelihood.effect_tests(result))
    finish(likelihood.linearity_checks(result))
    diagnostics.variance_inflation(result)
    diagnostics.hosmer_lemeshow(result)
    diagnostics.row_diagnostics(result)
    finish(margins.marginal_effects(result))
    for name in result.pipeline.features.by_name:
        assert np.isfinite(margins.probability_curve(result, name).probabilities).all()
    return [
        *summary(result),
        *(sentence.text for sentence in effect_sentences(result)),
        *(notice.message for notice in result.notices),
        *(
            note
            for table in crude_and_adjusted_tables(result, finish(crude_and_adjusted(result)))
            for note in table.notes
        ),
        verdict(finish(compare(result, result))),
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_gives_a_sound_result_or_a_refusal(seed):
    columns, link = awkward_study(np.random.RandomState(seed))
    try:
        result = fitted(columns, link)
    except Refusal as refusal:
        assert "did not settle" not in str(refusal)
        return
    for text in everything(result):
        assert not re.search(r"\bnan\b|None|–|∞|\"\"", text)
    for remedy in (remedy for notice in result.notices for remedy in notice.remedies):
        assert (
            with_remedy(result.study.settings, remedy).to_link() != result.study.settings.to_link()
        )
    study = result.study
    if len(study.rows) < 8:
        return
    kept = np.union1d(np.unique(study.target, return_index=True)[1], range(0, len(study.rows), 2))
    fold = finish(train(study.part(kept), result.pipeline))
    assert fold.pipeline.probabilities(study.table).sum(axis=1) == pytest.approx(1)
