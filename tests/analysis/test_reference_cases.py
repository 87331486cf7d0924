import json

import pytest

from lrweb.data.io.reading import read_table
from lrweb.settings.classify import Settings
from tests.analysis.models import fit
from tests.reference_cases import (
    case_link,
    case_names,
    check_probabilities,
    check_results,
    load_case,
)


@pytest.mark.parametrize("name", case_names())
def test_the_answer_is_the_one_that_r_gives(reference_data, name):
    case = load_case(reference_data, name)
    result = fit(read_table(case["path"]), Settings.from_link(case_link(case)))
    check_results(case, json.loads(json.dumps(result.to_dict(), allow_nan=False)))
    study = result.study
    rows = sorted(set(study.rows.tolist()))[:5]
    check_probabilities(
        case, study.outcome.classes, result.pipeline.probabilities(study.table, rows)
    )
