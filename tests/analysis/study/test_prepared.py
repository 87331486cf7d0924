"""A prepared study equals pandas with statsmodels, and all that is said of it is true."""

import shutil
import subprocess
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

import lrweb
from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.lab.data.tables import table_source
from lrweb.analysis.lab.experiment import Experiment
from lrweb.core.work import finish
from lrweb.data.io.reading import read_table
from lrweb.notices import Refusal, Unanswered
from lrweb.report.document import REPORT, report_files
from lrweb.report.further.comparison import comparison_table, verdict
from lrweb.report.methods import methods_paragraph
from lrweb.report.preparation import steps_table
from lrweb.report.sentences import summary
from lrweb.report.terminal import text_summary
from lrweb.settings.classify import Settings
from lrweb.settings.lab import LabSettings
from tests.analysis.models import codes, fit, notice, patients, with_remedy


@pytest.fixture
def frame():
    frame, random = pd.DataFrame(patients(400)), np.random.RandomState(1)
    frame["level"] = (2400 + 15 * frame.age + random.normal(0, 400, 400)).round()
    frame["ward"] = random.randint(40, size=400)
    frame["w"] = random.uniform(1, 9, 400).round(2)
    return frame


def read(frame):
    return read_table(frame.to_csv(index=False).encode())


def model(frame, link, features="age site"):
    pairs = [tuple(each.split("=", 1)) for each in link.split("&") if each]
    pairs += [("feature", each) for each in features.split()]
    pairs += [("target", "y")] * ("target=" not in link)
    return fit(read(frame), Settings.from_link(urlencode(pairs)))


def glm(formula, frame, **more):
    return smf.glm(formula, frame, family=sm.families.Binomial()).fit(tol=1e-12, **more)


def assert_same(result, theirs, **terms):
    """`terms` has our name for each of their terms to compare."""
    ours = result.to_dict()
    assert ours["rows_used"] == theirs.nobs
    assert ours["log_likelihood"] == pytest.approx(theirs.llf)
    for name, term in terms.items():
        assert ours["coefficients"][term] == pytest.approx(theirs.params[name], rel=1e-5)
        assert ours["standard_errors"][term] == pytest.approx(theirs.bse[name], rel=1e-3)


def test_a_filter_new_columns_and_an_outcome_from_a_rule(frame):
    frame.loc[::9, "level"], frame.loc[::11, "dose"] = np.nan, np.nan
    link = "filter=age >= 40&column.ratio=dose / age&column.low=level < 3000&target=low"
    result = model(frame, link + "&column.unused=age * 2", "ratio site")
    passing = frame[frame.age >= 40]
    known = passing.dropna(subset="level")
    used = known.assign(low=(known.level < 3000) * 1, ratio=known.dose / known.age).dropna()
    assert_same(result, glm("low ~ ratio + site", used), ratio="ratio")

    counts = [400, len(passing), len(known), len(used), len(used)]
    keys = (
        "rows_in_file",
        "rows_passing_filter",
        "rows_with_outcome",
        "rows_complete",
        "rows_used",
    )
    assert [result.to_dict()[key] for key in keys] == counts
    rows = steps_table(result.study).rows
    assert [int(n) for _, n in rows] == [400, 400, *counts]
    assert rows[3][0] == "Passing the filter: age >= 40"
    opening = " ".join(summary(result))
    assert '"low" is defined as level < 3000.' in opening
    assert f"The filter (age >= 40) keeps {len(passing)} of the 400 rows." in opening
    assert f"{len(used)} of the 400 rows" in opening
    methods = methods_paragraph(result, None, 0.5)
    assert '"ratio" was computed as dose / age.' in methods
    assert "unused" not in methods
    validation = lrweb.validate(result)
    assert "With a known outcome" in text_summary(result, validation)
    assert "level &lt; 3000" in finish(report_files(result, validation, 0.5, "a.csv"))[REPORT]


def test_nothing_is_said_of_preparation_where_there_is_none(frame):
    result = model(frame, "")
    assert steps_table(result.study) is None
    assert "rows_passing_filter" not in result.to_dict()


def test_what_defines_the_outcome_is_never_a_feature(frame):
    link = "column.kg=level / 1000&column.low=kg < 3&column.each=level / age&target=low"
    result = model(frame, link, "level kg each age")
    assert result.to_dict()["features"] == ["age"]
    said = {each.columns: each.message for each in result.notices if each.code == "column_skipped"}
    assert "part of the outcome's definition" in said["level", "kg"]
    assert "made from the outcome or from what defines it" in said["each",]
    included = model(frame, link + "&include=level", "").to_dict()["features"]
    assert not {"level", "kg", "each"} & set(included)


def test_settings_can_name_new_columns(frame):
    steps = "column.ratio=dose / age&cut.age=45,55&column.n=1 + smoker&column.spare=w"
    named = "shape.ratio=log&reference.age=55 or more&interaction=ratio:age&weights=n&omit=spare"
    result = model(frame, f"{steps}&{named}&per.ratio=0.1", "ratio age spare")
    cases = frame.loc[frame.index.repeat(1 + frame.smoker)]
    band = pd.cut(cases.age, [0, 45, 55, 200], right=False, labels=["b", "c", "a"]).astype(str)
    theirs = glm("y ~ r * band", cases.assign(r=np.log(cases.dose / cases.age), band=band))
    ours = result.to_dict()["coefficients"]
    assert ours["log(ratio)"] == pytest.approx(theirs.params["r"])
    assert ours["age=under 45:log(ratio)"] == pytest.approx(theirs.params["r:band[T.b]"])


def test_clusters_are_those_that_pass_the_filter(frame):
    result = model(frame, "filter=ward < 33 and age > 35&cluster=ward")
    used = frame[(frame.ward < 33) & (frame.age > 35)]
    options = {"groups": used.ward, "use_correction": False}
    theirs = glm("y ~ age + site", used, cov_type="cluster", cov_kwds=options)
    error = theirs.bse["age"] * (33 / 32) ** 0.5
    assert result.to_dict()["standard_errors"]["age"] == pytest.approx(error)


def test_successes_and_trials_can_be_made(frame):
    frame["dead"], frame["alive"] = frame.y + frame.ward % 3, 1 + frame.ward % 4
    result = model(frame, "column.n=dead + alive&trials=n&target=dead&filter=smoker == 0")
    assert_same(result, glm("dead + alive ~ age + site", frame[frame.smoker == 0]), age="age")


@pytest.mark.parametrize(
    "made", ["cut.level=2900,3300&target=level", "levels.grade=c&target=grade"]
)
def test_bands_and_ordered_levels_need_no_order(frame, made):
    made = made.replace("grade=c", "grade=c&levels.grade=a&levels.grade=b")
    result = model(frame, made + "&multiclass=ordinal&filter=dose < 6", "age smoker")
    used = frame[frame.dose < 6]
    y = np.digitize(used.level, [2900, 3300]) if "cut" in made else used.grade.map("cab".index)
    theirs = OrderedModel(y, used[["age", "smoker"]], distr="logit")
    assert_same(result, theirs.fit(method="newton", disp=0), age="age")


_DOMAIN = """
d <- read.csv(file("stdin"))
design <- subset(survey::svydesign(~{unit}, weights = ~w, data = d), ward < 30 & age > 40)
m <- survey::svyglm(y ~ age + site, design, family = quasibinomial(), epsilon = 1e-14)
cat(format(c(summary(m)$coefficients["age", -3], m$df.residual), digits = 12))
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("unit", ["1", "ward"])
def test_a_filter_on_a_survey_is_a_domain(frame, unit):
    command, text = ["Rscript", "-e", _DOMAIN.format(unit=unit)], frame.to_csv(index=False)
    answer = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if "no package called" in answer.stderr:
        pytest.skip("needs R's survey package")
    link = "filter=ward < 30 and age > 40&survey_weights=w" + "&cluster=ward" * (unit != "1")
    ours = model(frame, link).to_dict()
    found = [ours[key]["age"] for key in ("coefficients", "standard_errors", "p_values")]
    expected = list(map(float, answer.stdout.split()))
    assert [*found, ours["degrees_of_freedom"]] == pytest.approx(expected, rel=1e-5)


def with_gaps(frame):
    frame.loc[(frame.index % 5 == 0) & (frame.y == 1) | (frame.index % 23 == 0), "age"] = np.nan
    frame.loc[frame.index % 5 < 3, "site"] = None
    return frame


def test_marked_blanks_are_a_level_or_a_fill_and_a_term(frame):
    frame = with_gaps(frame)[["age", "site", "y"]]
    result = model(frame, "missing=indicator&filter=is_blank(age) or age > 30", "")
    used = frame[~(frame.age <= 30)]
    made = {"gap": used.age.isna() * 1, "age": used.age.fillna(used.age.median())}
    theirs = glm("y ~ age + gap + site", used.assign(**made, site=used.site.fillna("none")))
    assert_same(result, theirs, age="age", gap="age is blank=true")
    assert result.to_dict()["references"]["site"] == "north"
    assert result.pipeline.blank_shifts == {}
    assert 'Missing values of "age" and "site" were marked' in methods_paragraph(result, None, 0.5)


def test_an_indicator_can_be_left_out_whether_or_not_it_is_made(frame):
    frame, omit = with_gaps(frame), "omit=age is blank"
    result = model(frame, "missing=indicator&" + omit)
    assert result.to_dict()["features"] == ["age", "site"]
    assert notice(result, "blanks_filled").columns == ("age",)
    assert model(frame, omit).to_dict()["features"] == ["age", "site"]


def test_marking_keeps_the_order_of_levels_and_makes_use_of_a_tick(frame):
    frame = with_gaps(frame).assign(tick=np.where(frame.smoker, "x", None))[["site", "tick", "y"]]
    result = model(frame, "missing=indicator&levels.site=west&levels.site=north", "")
    levels = [each.levels for each in result.study.features.inputs]
    assert levels == [("north", "west", "(blank)", "east"), ("x", "(blank)")]


def test_marking_does_not_give_the_answer_away(frame):
    frame = frame.assign(days=frame.dose.where(frame.y == 1))[["age", "days", "y"]]
    assert model(frame, "missing=indicator", "").to_dict()["features"] == ["age"]


def test_marking_is_offered_first_where_the_rows_with_blanks_differ(frame):
    place = frame.groupby("y").cumcount()
    alike = frame.assign(age=frame.age.where(place % 4 > 0))
    few = frame.assign(age=frame.age.where((place >= 15) | (frame.y == 0)))

    def first(frame, code, link=""):
        return notice(model(frame, link, "age"), code).remedies[0].link

    assert first(alike, "rows_dropped") == "missing=impute"
    assert first(few, "rows_dropped") == first(with_gaps(frame), "rows_dropped")
    assert first(frame, "blanks_filled", "missing=fill") == "missing=indicator"
    often = notice(model(frame[["dose", "site", "y"]], "", ""), "column_skipped")
    assert often.remedies[0].link == "missing=indicator"


@pytest.mark.parametrize(
    ("values", "cutoff"),
    [
        (np.arange(400) * 7.0 + 1700, "3000"),
        (np.arange(400) / 1e4 - 0.07, "-0.05"),
        (np.maximum(np.arange(400) - 280, 0), "0"),
        (np.minimum(np.arange(400), 120), "119"),
    ],
)
def test_an_outcome_of_amounts_is_offered_a_round_cutoff(frame, values, cutoff):
    frame["the y"] = values
    with pytest.raises(Unanswered) as asked:
        model(frame, "target=the y&positive=0", "age")
    ((answer,),) = (each.answers for each in asked.value.questions)
    assert f"column.the y over {cutoff}=`the y` > {cutoff}&target=" in str(asked.value)
    result = fit(read(frame), with_remedy(Settings.from_link("feature=age&positive=0"), answer))
    assert result.to_dict()["positives"] == (values > float(cutoff)).sum()


def test_a_cutoff_stands_beside_the_ordinal_model(frame):
    result = model(frame.assign(y=frame.ward % 12), "", "age")
    ordinal, cutoff = notice(result, "doubtful_classes").remedies
    assert (ordinal.link, cutoff.label) == ("multiclass=ordinal", 'Model whether "y" is over 5')


def test_a_cutoff_forgets_the_weights_of_the_old_classes(frame):
    frame = frame.assign(y=frame.ward % 12)
    weighted = model(frame, "class_weight.3=2", "age")
    cutoff = notice(weighted, "doubtful_classes").remedies[1]
    result = fit(read(frame), with_remedy(weighted.study.settings, cutoff))
    assert result.to_dict()["positives"] == (frame.y > 5).sum()


def test_a_date_says_what_can_be_taken_from_it_until_something_is(frame):
    days = pd.date_range("2020-01-01", periods=400, freq="5D")
    frame = frame[["age", "y"]].assign(**{"Seen on": days})
    assert "year(`Seen on`)" in notice(model(frame, "", ""), "column_skipped").message
    assert "column_skipped" not in codes(model(frame, "column.year=year(`Seen on`)", ""))


def test_a_filter_is_blamed_for_what_it_does_and_changes_no_guess(frame):
    frame = frame[["age", "site", "smoker", "y"]].assign(t=np.arange(1, 401))
    result = model(frame, "filter=site == 'west' and age > 50", "")
    assert result.study.skipped["t"].reason == "a row number or identifier"
    assert result.study.skipped["site"].reason == "only one value in the rows that pass the filter"
    with pytest.raises(
        Refusal, match=r"fewer than two classes in the .* rows that pass the filter"
    ):
        model(frame, "filter=y == 1")
    separated = model(frame, "filter=site != 'west' or y == 1")
    assert notice(separated, "separation").message.startswith("Among the rows used")


def test_models_with_different_filters_are_compared_on_the_rows_they_share(frame):
    pinned = model(frame, "filter=age > 40", "age")
    both = finish(compare(pinned, model(frame, "filter=dose < 5&cut.dose=2", "age dose")))
    shared = frame[(frame.age > 40) & (frame.dose < 5)]
    small, large = glm("y ~ age", shared), glm("y ~ age + I(dose < 2)", shared)
    assert both.test.statistic == pytest.approx(2 * (large.llf - small.llf))
    assert f"the {len(shared)} rows that both" in verdict(both)
    assert comparison_table(both).rows[1][1] == "Passing the filter: age > 40"


def test_a_comparison_survives_a_column_that_the_other_filter_makes_constant(frame):
    pinned = model(frame, "pool.site=5", "age site smoker")
    both = finish(compare(pinned, model(frame, "filter=site == 'west' and smoker == 1", "age")))
    assert both.aic_gain == pytest.approx(0, abs=1e-6)
    assert comparison_table(both).rows


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("filter=age > 50", "filter=age <= 50"),
        ("column.y=level < 3000", "column.y=level < 3100"),
        ("column.y=level < 3000", "column.y=level < 2900&filter=level < 3000"),
        ("survey_weights=w", "survey_weights=w&column.w=w + 1"),
    ],
)
def test_other_outcomes_weights_or_rows_are_not_compared(frame, first, second):
    with pytest.raises(Refusal, match="cannot be compared"):
        finish(compare(model(frame, first), model(frame, second)))


def test_the_lab_shows_the_prepared_rows(frame):
    link = "filter=age > 55&column.twice=2 * age&column.low=level < 3300&target=low"
    study = model(frame, link, "twice dose").study
    experiment = Experiment(LabSettings(data="own"), own_data=study)
    source = table_source(experiment)
    assert source.features[:, 0] == pytest.approx(2 * frame.age[frame.age > 55].to_numpy())


def test_the_reason_that_a_chosen_feature_is_unusable_comes_first(frame):
    settings = Settings(column={"low": "level < 3000"}, target="low", feature=["level"])
    with pytest.raises(Refusal, match=r'Not used: "level" \(part of the outcome'):
        fit(read(frame), settings)


@pytest.mark.parametrize("feature", [[], ["tick", "age"]])
def test_a_column_of_ticks_and_blanks_is_offered_a_way_in(frame, feature):
    frame.insert(0, "tick", np.where(frame.w > 5, "Y", ""))
    settings = Settings(column={"low": "level < 3000"}, target="low", feature=feature)
    (said,) = [each for each in fit(read(frame), settings).notices if each.columns == ("tick",)]
    marked = fit(read(frame), settings.replace(**settings.changes_in(said.remedies[0].link)))
    assert "tick" in marked.study.features.by_name
