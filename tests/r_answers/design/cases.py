"""R's answers for survey designs and offsets, which answers.R wrote, and how they are checked."""

import json
from pathlib import Path

from lrweb.data.examples.catalogue import EXAMPLES
from tests.reference_cases import assert_close, assert_same_p_values

_HERE = Path(__file__).parent
CASES = json.loads((_HERE / "answers.json").read_text(encoding="utf-8"))["cases"]


def content_of(table):
    return EXAMPLES[table].content() if table in EXAMPLES else (_HERE / f"{table}.csv").read_bytes()


def answers(path, link, wanted):
    """lrweb's side. It makes its own imports, since the browser runs it too."""
    import lrweb
    from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
    from lrweb.analysis.effects.model_tests import effect_tests, fit_statistics
    from lrweb.analysis.prediction import predict
    from lrweb.analysis.saved.model import SavedModel
    from lrweb.core.solvers.selection import Association
    from lrweb.core.work import finish

    table = lrweb.read_table(path)
    result = lrweb.fit(table, lrweb.Settings.from_link(link))
    results, sample = result.to_dict(), result.trained.sample
    found = {"results": results, "p_values": results["p_values"], "profiles": results["intervals"]}
    if "deviances" in wanted:
        statistics = fit_statistics(result)
        found["deviances"] = [statistics.deviance, statistics.null_deviance]
    if "f_tests" in wanted:
        tests = finish(effect_tests(result)).effects.items()
        found["f_tests"] = {name: [x.f, x.df, x.denominator_df, x.p_value] for name, x in tests}
    if "likelihood_ratios" in wanted:
        tests = finish(effect_tests(result)).effects.items()
        found["likelihood_ratios"] = {name: x.statistic for name, x in tests}
        alone = Association.of(result.family, sample.design, sample.target, sample.sample_weight)
        effects = sample.features.effects.items()
        found["alone"] = {name: alone.chi_square(terms)[0] for (name,), terms in effects}
        rows = (x for x in finish(crude_and_adjusted(result))[0].rows if not x.reference)
        found["crude"] = next(x.crude.value for x in rows if x.column == wanted["first"])
        predicted = finish(predict(SavedModel.of(result), table)).probabilities
        found["first_probabilities"] = predicted[result.study.source_rows[:5], 1].tolist()
    return found


def check(case, run):
    """`run` is `answers`, given the table's content."""
    expected = {key: value for key, value in case.items() if key not in ("table", "link")}
    wanted = dict.fromkeys(expected) | {"first": next(iter(case.get("alone", [])), None)}
    found = run(content_of(case["table"]), case["link"], wanted)
    found["results"] = {key: found["results"][key] for key in expected["results"]}
    for key, value in expected.items():
        if key == "p_values":
            assert_same_p_values(found[key], value, 1e-6)
        else:
            # A profile's bounds are searched for, and so have fewer digits.
            assert_close(found[key], value, 1e-4 if key == "profiles" else 1e-7, key)
