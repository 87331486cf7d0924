"""Risks, subgroups and Riley's criteria in the browser, against R's stored answers."""

from playwright.sync_api import expect

from tests.e2e.harness import PHONE
from tests.r_answers.risks.test_risks import (
    ANSWERS,
    SIZES,
    check_described,
    check_risk_fields,
    check_subgroups,
    described,
)


def further_there(example, link, name):
    import lrweb
    from lrweb.analysis.effects.risks import risk_fields
    from lrweb.core.work import finish
    from lrweb.data.examples.catalogue import EXAMPLES

    result = lrweb.fit(EXAMPLES[example].read(), lrweb.Settings.from_link(link))
    return finish(risk_fields(result)) if name == "risks" else lrweb.further(result, name).to_dict()


def test_the_browser_gives_the_answers_that_r_gives(browser_python):
    def there(case, name):
        return browser_python.call(further_there, case["example"], case["link"], name)

    for case in ANSWERS["risks"].values():
        check_risk_fields(there(case, "risks"), case)
    for case in ANSWERS["subgroups"].values():
        check_subgroups(there(case, "subgroups")["columns"], case)
    for case in ANSWERS["characteristics"].values():
        check_described(browser_python.call(described, case["example"], case["link"]), case)
    for case in SIZES["examples"].values():
        assert list(there(case, "sample_size")["criteria"].values()) == case["criteria"]


def test_subgroups_are_chosen_on_a_phone_and_travel_in_the_link(new_tab):
    case = ANSWERS["risks"]["titanic"]
    visitor = new_tab(viewport=PHONE).open(f"view=classify&data=titanic&{case['link']}")
    page = visitor.press("Risks").page
    expect(page.get_by_role("row").filter(has_text="3.04 (2.54 to 3.64)")).to_be_visible()
    check_risk_fields(visitor.download("Download results").json(), case)
    visitor.unfold("More analyses").page.get_by_role("button", name="Subgroups One").click()
    page.get_by_label("The effect of").select_option("Sex")
    visitor.ready().page.get_by_label("In subgroups of").select_option("Class")
    expect(visitor.ready().page.get_by_role("row").filter(has_text="82/85")).to_be_visible()
    assert (visitor.link["exposure"], visitor.link["subgroup"]) == (["Sex"], ["Class"])
    assert len(visitor.plotted("subgroup words")["text"]) == 10
    expect(visitor.press("Undo").page.get_by_text("82/85")).to_have_count(0)
