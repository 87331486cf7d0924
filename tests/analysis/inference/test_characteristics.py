"""The table of characteristics against pandas."""

import io

import numpy as np
import pandas as pd
import pytest

from lrweb.analysis.effects.characteristics import NumberSummary, characteristics
from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.settings.classify import Settings
from tests.analysis.models import MAIN, blanked, patients, planned


def assert_describes(summary, values):
    assert summary.blanks == values.isna().sum()
    if isinstance(summary, NumberSummary):
        expected = [values.mean(), values.std(), *values.quantile([0.25, 0.5, 0.75])]
        np.testing.assert_allclose(list(vars(summary).values())[1:], expected, rtol=1e-10)
    else:
        counts = values.dropna().astype(str).value_counts()
        assert {level: n for level, n in summary.counts.items() if n} == counts.to_dict()
        shares = [summary.shares[level] for level in counts.index]
        np.testing.assert_allclose(shares, counts / counts.sum(), rtol=1e-12)


@pytest.mark.parametrize("missing", ["drop", "fill", "indicator"])
@pytest.mark.parametrize("name", ["titanic", "credit", "penguins"])
def test_each_class_is_described_as_pandas_describes_it(name, missing):
    example = EXAMPLES[name]
    study = finish(plan_study(example.read(), Settings(target=example.target, missing=missing)))
    found, frame = finish(characteristics(study)), pd.read_csv(io.BytesIO(example.content()))
    assert set(found.columns) == set(study.features.by_name) & set(frame)
    used = frame.dropna(subset=list(found.columns)) if missing == "drop" else frame
    groups = {"all": used, "left_out": frame.drop(used.index)}
    assert len(found.strata) == 1 + frame[example.target].nunique() + (missing == "drop")
    for at, stratum in enumerate(found.strata):
        rows = groups.get(stratum.kind, used[used[example.target] == stratum.label])
        assert stratum.size == len(rows)
        for column, summaries in found.columns.items():
            assert_describes(summaries[at], rows[column])


def test_counts_are_repeated_rows_and_a_flag_is_counted():
    frame = pd.DataFrame(patients(80)).assign(n=np.arange(80) % 4 + 1)
    found = finish(characteristics(planned(dict(frame), f"{MAIN}&weights=n"))).columns
    assert list(found["smoker"][0].counts) == ["0", "1"]
    for column, (everyone, *_) in found.items():
        assert_describes(everyone, frame[column].repeat(frame.n))


def test_a_surveys_counts_are_of_the_sample_and_its_shares_weighted():
    frame = pd.DataFrame(patients(80)).assign(w=np.linspace(10, 900, 80))
    site = finish(characteristics(planned(dict(frame), f"{MAIN}&survey_weights=w"))).columns["site"]
    assert site[0].counts == frame.site.value_counts().to_dict()
    assert site[0].shares == pytest.approx(
        (frame.groupby("site").w.sum() / frame.w.sum()).to_dict()
    )


def test_a_level_that_only_rows_left_out_have_is_counted():
    columns = patients(80)
    gaps = {"site": ["far", "far", *columns["site"][2:]], "age": blanked(columns["age"], [0, 1, 2])}
    everyone, *_, lost = finish(characteristics(planned(columns | gaps, MAIN))).columns["site"]
    assert (everyone.counts["far"], lost.counts["far"], sum(lost.counts.values())) == (0, 2, 3)


def test_marked_blanks_are_blanks_even_where_they_were_pooled():
    columns = patients(80)
    site = ["far", None, None, *columns["site"][3:]]
    study = planned(columns | {"site": site}, f"{MAIN}&missing=indicator&pool.site=5")
    everyone = finish(characteristics(study)).columns["site"][0]
    assert (everyone.blanks, everyone.counts["Other"]) == (2, 1)
