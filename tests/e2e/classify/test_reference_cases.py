"""The browser's numpy is another build, with 32-bit integers and no BLAS."""

import pytest

from tests.reference_cases import (
    case_link,
    case_names,
    check_probabilities,
    check_results,
    load_case,
)


def fit_there(path, link):
    from lrweb.analysis.inference.fit import fitting
    from lrweb.core.work import finish
    from lrweb.data.io.reading import read_table
    from lrweb.settings.classify import Settings

    result = finish(fitting(read_table(path), Settings.from_link(link)))
    rows = sorted(set(result.study.rows.tolist()))[:5]
    return result.to_dict(), result.pipeline.probabilities(result.study.table, rows).tolist()


@pytest.mark.parametrize("name", case_names())
def test_the_browser_gives_the_answer_that_r_gives(reference_data, browser_python, name):
    case = load_case(reference_data, name)
    path = browser_python.put(case["path"])
    results, probabilities = browser_python.call(fit_there, path, case_link(case))
    check_results(case, results)
    check_probabilities(case, results["classes"], probabilities)
