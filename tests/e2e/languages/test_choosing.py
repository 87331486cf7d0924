"""Which language a visitor gets, what it costs the others, and what a change of it keeps."""

import gzip
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.e2e.harness import SUB_PATH
from tests.e2e.languages.reading import HAN, arrive, english_in, switch

TABLE = "y,x,z\n" + "".join(f"{(n * 7) % 5 > 1},{n % 11},{n % 7}\n" for n in range(60))
_ASKED = (
    """() => performance.timeOrigin + performance.getEntriesByName("lrweb:ready")[0].startTime"""
)


def _chinese_in(path):
    """Six characters in a row make a phrase. The reader of cells knows words such as 公斤."""
    content = path.read_bytes()
    content = gzip.decompress(content) if path.suffix == ".bin" else content
    text = content.decode(errors="replace")
    return re.findall(rf"(?:{HAN.pattern}{{4}}[，。]|(?:\\u[5-8][0-9a-f]{{3}}){{6}})", text)


def test_an_english_visitor_downloads_no_chinese_before_ready(new_visitor, site):
    visitor, requests = new_visitor(), []
    visitor.page.context.on("requestfinished", lambda request: requests.append(request))
    ready = visitor.open("view=learn&lesson=score").page.evaluate(_ASKED)
    early = [urlsplit(each.url).path for each in requests if each.timing["startTime"] < ready]
    names = [path.removeprefix(SUB_PATH) or "index.html" for path in early if SUB_PATH in path]
    assert any(name.endswith("base.bin") for name in names)
    assert [name for name in names if _chinese_in(site / name)] == []
    for pattern in ("*/language-zh.bin", "*/words/zh.js", "*/lessons/zh/score.html"):
        assert _chinese_in(next(site.glob(pattern)))


def test_a_chinese_visitor_never_sees_english_on_a_first_visit_or_offline(new_visitor):
    visitor = arrive(new_visitor, service_workers="allow").open()
    page = visitor.page
    for _ in ("first", "from the snapshot, offline"):
        shown = page.evaluate("[...framesShown, ...readPage()]")
        assert "正在启动 Python" in shown
        assert english_in(shown) == []
        assert "lang" not in visitor.link
        assert page.locator("html").get_attribute("lang") == "zh-Hans"
        if not page.evaluate("navigator.onLine"):
            break
        visitor.wait_until_stored()
        page.context.set_offline(True)
        page.reload()
        visitor.ready()
    manifest = page.evaluate(
        "fetch(document.querySelector('[rel=manifest]').href).then(x => x.json())"
    )
    assert HAN.search(manifest["name"])


def test_the_page_is_busy_while_a_language_is_fetched_and_says_if_it_cannot_be(visitor):
    page, held = visitor.open("view=classify").page, []
    visitor.expected = "zh.js"
    page.route("**/words/zh.js", lambda route: held.append(route), times=1)
    page.locator("#language select").select_option("zh")
    # Python answers this meanwhile.
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#toast")).not_to_be_empty()
    page.wait_for_timeout(500)
    assert visitor.state == "busy"
    held[0].abort()
    assert "could not be downloaded" in visitor.ready().alert
    expect(page.locator("#language select")).to_have_value("en")


def test_switching_keeps_the_work_and_puts_the_language_in_links(new_tab):
    visitor = new_tab(viewport={"width": 360, "height": 740}).open("data=circles&step=3")
    page, lab = visitor.page, visitor.link
    visitor.go_to("Classify").choose(TABLE)
    page.get_by_label("Outcome").select_option("y")
    visitor.ready().page.get_by_role("button", name="Try one case").click()
    visitor.ready().page.locator(".case-fields input").first.fill("4.321")
    page.keyboard.press("Tab")
    answer, link = visitor.ready().page.locator(".probability b").text_content(), visitor.link
    assert "lang" not in visitor.copied()
    place = page.evaluate("scrollY")

    switch(visitor, "zh")
    assert visitor.link == link | {"lang": ["zh"]}
    expect(page.locator(".case-fields input").first).to_have_value("4.321")
    expect(page.locator(".probability b")).to_have_text(answer)
    assert page.evaluate("scrollY") > place / 2 > 0
    assert visitor.copied("复制链接").endswith("&lang=zh")
    assert "target" not in visitor.press("撤销").link

    page.get_by_role("link", name="实验室", exact=True).click()
    assert visitor.ready().link == lab | {"lang": ["zh"]}
    expect(page.get_by_role("button", name="播放")).to_be_visible()
    assert "lang" not in visitor.open("data=xor").link
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    visitor.go_to("Classify")
    bar = page.locator("#top-bar nav a, #copy-link, #language, .undo.docked button")
    boxes = sorted(
        (box["x"], box["x"] + box["width"]) for x in bar.all() if (box := x.bounding_box())
    )
    edges = [0, *(round(edge) for box in boxes for edge in box), 360]
    assert len(boxes) == 7
    assert edges == sorted(edges)


def test_switching_keeps_the_place_in_a_lesson_and_an_edited_snippet(visitor):
    page = visitor.open("view=learn&lesson=gradient&lang=zh").page
    assert HAN.search(page.title())
    page.locator("#lesson details").evaluate_all("folds => folds.forEach(x => x.open = true)")
    code = page.locator(".snippet textarea").first
    code.fill("print(6 * 7)")
    switch(visitor, "en")
    expect(page.locator("#lesson h1")).not_to_have_text(HAN)
    expect(code).to_have_value("print(6 * 7)")
    expect(code).to_be_in_viewport()
    assert visitor.link["lang"] == ["en"]
