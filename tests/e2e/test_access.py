"""Every view works for a screen reader, from the keyboard, and on a phone."""

import pytest
from playwright.sync_api import expect

from lrweb.bundle.downloads import npm_package
from lrweb.lessons.course import course
from tests.app.classify.tables import UNCLEAR, visits
from tests.e2e.harness import DESKTOP, PHONE
from tests.e2e.tables import patients

AXE = ("axe-core", "4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745")
VIEWS = [
    "view=lab",
    "view=lab&optimizer=custom&surface=3d&sigmoid=3d&lambda=0.1&data=titanic",
    "view=lab&task=Try&goal=accuracy%3E%3D0.9&personal=true&lock=data",
    "view=learn",
    "view=learn&lesson=score",
    "view=learn&lesson=adam",
    "view=learn&lesson=real-table",
    "view=classify",
    "view=classify&model=typed",
    "view=classify&data=titanic",
]
# These differ from it only in part: a survey, matched sets, and ordered classes.
DESIGNS = ["nhanes", "travel", "voters"]

_AUDIT = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))"""
_OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
_FOCUSED = """() => {
  let element = document.activeElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  const ringed = (each) => each && getComputedStyle(each).outlineStyle !== "none";
  return {
    name: element.ariaLabel ?? (element.labels?.[0] ?? element).innerText.split("\\n")[0],
    ringed: ringed(element) || ringed(element.closest("label")),
  };
}"""


def tab_to(visitor, name):
    """Press Tab until this control has the focus. Each stop on the way must show it."""
    for _ in range(80):
        visitor.page.keyboard.press("Tab")
        focused = visitor.page.evaluate(_FOCUSED)
        assert focused["ringed"], focused["name"]
        if focused["name"].startswith(name):
            return
    pytest.fail(f"Tab does not reach {name}")


def type_keys(visitor, *keys):
    for key in keys:
        visitor.page.keyboard.press(key)
        visitor.ready()


def test_a_model_can_be_made_changed_and_downloaded_from_the_keyboard(visitor):
    visitor.open("view=classify")
    tab_to(visitor, "Stroke")
    type_keys(visitor, "Enter")
    tab_to(visitor, "Positive class")
    type_keys(visitor, "ArrowUp")
    assert visitor.link["positive"] == ["no"]
    tab_to(visitor, "Columns")
    type_keys(visitor, "Enter")
    tab_to(visitor, "Smoking")
    type_keys(visitor, "Space")
    expect(visitor.page.get_by_role("checkbox", name="Smoking")).to_be_focused()
    tab_to(visitor, "Threshold")
    type_keys(visitor, "ArrowLeft")
    tab_to(visitor, "Download results")
    with visitor.page.expect_download():
        type_keys(visitor, "Enter")
    assert (visitor.link["omit"], visitor.link["threshold"]) == (["Smoking"], ["0.49"])


def test_the_lab_can_be_steered_from_the_keyboard(visitor):
    visitor.open("view=lab").page.get_by_role("button", name="Copy link").focus()
    tab_to(visitor, "Polynomial degree")
    type_keys(visitor, "ArrowRight")
    assert visitor.link["degree"] == ["2"]


def faults_of(visitor):
    """What axe finds, and any sideways scroll, on a dark phone and a light desktop."""
    page, faults = visitor.page, set()
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm_package(*AXE) / "axe.min.js").read_text(encoding="utf-8"))
    for viewport, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults.update(visitor.ready().page.evaluate(_AUDIT))
        if overhang := page.evaluate(_OVERHANG):
            faults.add(f"{overhang} px too wide at {viewport['width']} px")
    return faults


@pytest.mark.parametrize("link", VIEWS)
def test_no_view_fold_tab_or_form_has_a_serious_fault(visitor, link):
    faults = faults_of(visitor.open(link))
    assert faults.union(*map(faults_of, visitor.explore())) == set()


@pytest.mark.slow
@pytest.mark.parametrize("example", DESIGNS)
def test_nor_have_the_folds_of_a_study_design(new_tab, example):
    visitor = new_tab().open(f"view=classify&data={example}")
    assert faults_of(visitor.open_every_fold()) == set()


@pytest.mark.slow
def test_nor_have_a_plots_menu_and_an_enlarged_plot(new_tab):
    visitor = new_tab().open("view=lab&surface=3d")
    assert faults_of(visitor.plot_menu("Loss surface")) == set()
    assert faults_of(visitor.press("Enlarge")) == set()


@pytest.mark.slow
def test_nor_have_a_question_predictions_and_a_loaded_model(new_tab):
    visitor = new_tab().open("view=classify").choose(UNCLEAR)
    expect(visitor.page.locator(".questions")).to_be_visible()
    assert faults_of(visitor) == set()
    model = visitor.choose(patients()).download("Save model")
    visitor.choose(model.content, name=model.name).choose(patients(), "File to predict")
    expect(visitor.page.get_by_text("200 rows predicted")).to_be_visible()
    assert faults_of(visitor.open_every_fold()) == set()


@pytest.mark.slow
def test_nor_have_a_teachers_marks(new_tab, host):
    task = "view=lab&goal=accuracy%3E%3D0.5"
    visitor = new_tab().open(task)
    visitor.press("Homework").press("Check answers")
    visitor.page.get_by_role("textbox", name="Answers").fill(f"{host.url}#v=1&{task}&student=Ada")
    expect(visitor.press("Check").page.get_by_text("Goal met: 1 of 1")).to_be_visible()
    assert faults_of(visitor) == set()


@pytest.mark.slow
@pytest.mark.parametrize("lesson", course())
def test_nor_has_any_lesson(new_tab, lesson):
    assert faults_of(new_tab().open(f"view=learn&lesson={lesson}").open_every_fold()) == set()


@pytest.mark.slow
@pytest.mark.parametrize("link", ["lab", "learn&lesson=score", "classify&data=titanic"])
def test_nor_has_the_page_in_chinese(new_tab, link):
    visitor = new_tab().open(f"view={link}&lang=zh")
    assert faults_of(visitor).union(*map(faults_of, visitor.explore())) == set()


@pytest.mark.slow
def test_nor_has_the_form_for_dates(new_tab):
    visitor = new_tab().open("view=classify").choose(visits())
    assert faults_of(visitor.unfold("Prepare").press("Year, month or days between")) == set()
