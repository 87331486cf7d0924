"""The overrides of Bokeh and Panel: a lost target, and the mends that no other file shows."""

import gzip

from playwright.sync_api import expect

from tests.e2e.harness import PHONE, Host

PLOTTING = "plotting.js.bin"

SHOWN_THOUGH_HIDDEN = """() => [...Bokeh.index.all_views()]
  .filter(({ model, el }) => model?.visible === false && el?.matches("[class]"))
  .map(({ el }) => el.checkVisibility())"""

INKED = """() => [...Bokeh.index.all_views()].filter(({ repainted }) => repainted).map((plot) => {
  const { ctx } = plot.canvas_view.primary;
  return new Set(ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height).data).size > 20;
})"""

SOME_FRAMES = (
    "async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame); }"
)

REDRAW = """(fold) => {
  const { model } = [...Bokeh.index.all_views()].find(({ el }) => el === fold.getRootNode().host);
  model.setv({ text: `${model.text}<p>Drawn again</p>` }, { sync: false });
}"""


def test_the_page_does_not_start_and_names_a_method_that_has_gone(new_visitor, site):
    (script,) = site.glob(f"*/{PLOTTING}")
    renamed = gzip.decompress(script.read_bytes()).replace(b"schedule_paint", b"plan_paint")
    with Host(site) as host:
        host.overrides[PLOTTING] = lambda handler: handler.answer(gzip.compress(renamed, 1))
        visitor = new_visitor(host)
        visitor.page.goto(host.url)
        expect(visitor.page.get_by_role("alert")).to_contain_text("no method schedule_paint")
    assert visitor.state == "failed"
    assert "connection" not in visitor.alert


def test_what_python_hides_is_not_shown(visitor):
    shown = visitor.open("view=classify").page.evaluate(SHOWN_THOUGH_HIDDEN)
    assert set(shown) == {False}


def test_a_fold_stays_open_when_its_pane_is_drawn_again(visitor):
    page = visitor.open("view=classify&data=titanic").page
    page.locator("#classify summary:visible").first.click()
    opened = page.locator("#classify details[open]")
    opened.evaluate(REDRAW)
    expect(page.get_by_text("Drawn again")).to_be_visible()
    expect(opened).to_have_count(1)


def test_a_slider_that_is_greyed_out_takes_no_typing(visitor):
    field = visitor.open("view=lab").page.get_by_label("Learning rate, typed")
    expect(field).to_be_enabled()
    visitor.open("view=lab&optimizer=newton")
    expect(field).to_be_disabled()


def test_a_plot_is_painted_when_it_comes_near_the_screen_or_is_printed(new_tab):
    page = new_tab(viewport=PHONE).open("view=classify&data=titanic").page
    assert page.evaluate(INKED) == [False, False, False]
    # As the Tab key does.
    page.get_by_role("button", name="Odds ratios: options").focus()
    page.evaluate(SOME_FRAMES)
    odds_ratios, _, curve = page.evaluate(INKED)
    assert (odds_ratios, curve) == (True, False)
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = ({INKED})()))")
    page.pdf()
    assert page.evaluate("printed") == [True, True, True]


def test_plots_far_off_the_screen_do_not_widen_a_window_that_narrows(visitor):
    page = visitor.open("view=classify&data=titanic").open_every_fold().page
    for top in [*range(0, page.evaluate("document.documentElement.scrollHeight"), 600), 0]:
        page.evaluate("top => scrollTo(0, top)", top)
        page.evaluate(SOME_FRAMES)
    page.set_viewport_size(PHONE)
    page.evaluate(SOME_FRAMES)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
