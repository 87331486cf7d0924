"""Multiple imputation in the page, and R's answers in the browser's numpy."""

import pytest
from playwright.sync_api import expect

from tests.r_answers.imputation.test_imputation_answers import (
    ANSWERS,
    MODELS,
    assert_near_mice,
    assert_pooled_as,
    link,
)


def fit_there(example, link, donors):
    """With lrweb's own imputations, and on the tables that mice completed."""
    from dataclasses import replace

    import numpy as np

    from lrweb.analysis.inference.fit import fit_study, fitting
    from lrweb.core.work import finish
    from lrweb.data.examples.catalogue import EXAMPLES
    from lrweb.settings.classify import Settings

    own = finish(fitting(EXAMPLES[example].read(), Settings.from_link(link)))
    donors = tuple({name: np.array(rows) for name, rows in each.items()} for each in donors)
    study = replace(own.study, imputations=replace(own.study.imputations, donors=donors))
    return own.to_dict(), finish(fit_study(study)).to_dict()


@pytest.mark.parametrize("example", MODELS)
def test_the_browser_imputes_and_pools_as_mice_does(browser_python, example):
    own, given = browser_python.call(fit_there, example, link(example), ANSWERS[example]["donors"])
    assert_near_mice(own, example)
    assert_pooled_as(given, ANSWERS[example]["pooled"])


def test_the_notice_of_lost_rows_leads_to_a_pooled_fit_in_one_step(visitor):
    page = visitor.open("view=classify&data=titanic").press("Impute blanks").page
    expect(page.get_by_text("Blanks were imputed 20 times")).to_be_visible()
    expect(page.get_by_text("all 891 rows")).to_be_visible()
    visitor.press("Undo")
    expect(page.get_by_role("button", name="Impute blanks")).to_be_visible()
