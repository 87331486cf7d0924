"""How a release starts: before Python, on a bad connection, offline, and across releases."""

import gzip
import json
import shutil
import threading

import pytest
from playwright.sync_api import expect

from lrweb.bundle.licences import licences
from lrweb.bundle.site import build_site
from tests.e2e.harness import SUB_PATH, Host, Visitor
from tests.e2e.tables import GIVE, SECRETS, patients

WASM = "python.wasm.bin"

REPLACE = """async ([url, bytes]) => {
  for (const name of await caches.keys()) {
    await (await caches.open(name)).put(url, new Response(new Uint8Array(bytes)));
  }
}"""

STORED = """async () => {
  const kept = [];
  for (const name of await caches.keys()) {
    for (const request of await (await caches.open(name)).keys()) kept.push(request.url);
  }
  const others = [localStorage, sessionStorage, await indexedDB.databases(), document.cookie];
  for await (const name of (await navigator.storage.getDirectory()).keys()) others.push(name);
  return { kept, others: others.filter(({ length }) => length).length };
}"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    build_site(folder)
    return folder


@pytest.fixture
def host(release):
    with Host(release) as host:
        yield host


def hold_back_python(host):
    """Python cannot start until the returned event is set."""
    allowed = threading.Event()

    def answer_late(handler):
        allowed.wait(120)
        handler.answer(next(host.folder.rglob(WASM)).read_bytes())

    host.overrides[WASM] = answer_late
    return allowed


def warnings_of(visitor):
    warnings = []
    visitor.page.on("console", lambda message: warnings.append(message.text))
    return warnings


def test_the_lab_shows_before_python_and_keeps_a_control_moved_meanwhile(new_visitor, host):
    allowed = hold_back_python(host)
    visitor = new_visitor(host, color_scheme="dark")
    visitor.page.goto(host.url)
    degree = visitor.page.get_by_role("slider", name="Polynomial degree")
    visitor.page.locator("canvas").first.wait_for()
    degree.press("ArrowRight")
    first = visitor.plotted("boundary")
    assert visitor.state == "loading"
    expect(visitor.page.get_by_role("progressbar")).to_be_visible()
    allowed.set()

    assert visitor.ready().link["degree"] == ["2"]
    assert visitor.plotted("boundary") != first
    assert visitor.bytes_before("ready") < 11.8e6
    degree.press("ArrowLeft")
    assert visitor.ready().plotted("boundary") == first


def test_before_python_no_other_plot_shows_but_lessons_read_and_files_drop(new_visitor, host):
    allowed = hold_back_python(host)
    visitor = new_visitor(host)
    page = visitor.page
    page.goto(host.url)
    expect(page.locator("canvas").first).to_be_visible()
    page.evaluate("location.hash = 'view=lab&data=circles'")
    expect(page.locator("canvas").first).to_be_hidden()

    host.requests.clear()
    page.reload()
    expect(page.locator("canvas").first).to_be_attached()
    expect(page.locator("canvas").first).to_be_hidden()
    page.get_by_role("link", name="Learn").click()
    page.locator("#lesson [data-lesson]").first.click()
    expect(page.locator("#lesson math").first).to_be_visible()
    assert not any("still-" in request for request in host.requests)
    assert page.locator("html").get_attribute("data-state") == "loading"
    page.evaluate(GIVE, ["drop", patients()])
    allowed.set()
    assert visitor.ready().download("Download results").json()["rows_used"] == 200


def test_a_cut_download_is_named_and_can_be_tried_again(new_visitor, host):
    def cut_short(handler):
        whole = (host.folder / handler.path.removeprefix(SUB_PATH)).read_bytes()
        handler.answer(whole[:9999], length=len(whole))

    for name in [WASM, "start.bin", "plotting.js.bin"]:
        host.overrides = {name: cut_short}
        visitor = new_visitor(host)
        visitor.expected = name
        visitor.page.goto(f"{host.url}#view=classify&data=titanic")
        expect(visitor.page.get_by_role("alert")).to_contain_text(f"downloaded ({name}: ")
        assert visitor.state == "failed"

    host.overrides.clear()
    visitor.page.get_by_role("button", name="Try again").click()
    assert visitor.ready().download("Download results").json()["target"] == "Survived"


@pytest.fixture(scope="module")
def returning(browser, release, tmp_path_factory):
    """A visitor whose browser has stored the site, which is on a host of its own."""
    with Host(shutil.copytree(release, tmp_path_factory.mktemp("copy") / "site")) as host:
        visitor = Visitor.arrive(browser, host, service_workers="allow")
        yield visitor.open().wait_until_stored()
        visitor.leave()
    visitor.assert_no_faults()


def come_back(visitor, fragment):
    tab = visitor.new_tab()
    warnings = warnings_of(tab)
    return tab.open(fragment), warnings


def test_after_one_visit_everything_works_offline_and_no_data_is_stored(returning):
    host = returning.host
    host.overrides[""] = lambda handler: setattr(handler, "close_connection", True)
    tab, warnings = come_back(returning, "view=classify")
    # Accents need the encoding detector, which is in a pack of its own.
    tab.choose(patients().replace("north", "nörth").encode("cp1252"))
    assert tab.download("Download results").json()["rows_used"] == 200
    assert tab.go_to("Lab").plotted("boundary") == returning.plotted("boundary")
    expect(tab.go_to("Learn").page.locator("#lesson h1")).to_be_visible()
    host.overrides.clear()
    assert not any("snapshot" in warning for warning in warnings)

    stored = tab.page.evaluate(STORED)
    files = {f"{host.url}{path.relative_to(host.folder)}" for path in host.folder.rglob("*.*")}
    assert {url.partition("#")[0] for url in stored["kept"]} - files == {host.url}
    assert not any(word in url for url in stored["kept"] for word in SECRETS)
    assert stored["others"] == 0
    tab.page.close()


def test_the_snapshots_views_open_as_on_a_first_visit_in_any_language(returning, new_visitor):
    tab, warnings = come_back(returning, "view=lab&data=circles&degree=2")
    first = new_visitor(returning.host).open("view=lab&data=circles&degree=2")
    assert tab.plotted("boundary") == first.plotted("boundary")
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()
    tab.page.locator("#language select").select_option("zh")
    tab.ready().open("view=classify&data=titanic&lang=zh")
    expect(tab.page.locator("#classify").get_by_text("Survived").first).to_be_attached()
    assert tab.link["data"] == ["titanic"]
    assert not any("snapshot" in warning for warning in warnings)
    tab.page.close()


@pytest.mark.parametrize("trouble", ["hangs", "answers 503"])
def test_the_offline_copy_stands_in_for_a_host_in_trouble(returning, trouble):
    over = threading.Event()
    answers = {"hangs": lambda _: over.wait(300), "answers 503": lambda to: to.send_error(503)}
    returning.host.overrides[SUB_PATH] = answers[trouble]
    try:
        tab, _ = come_back(returning, "view=learn")
    finally:
        over.set()
        returning.host.overrides.clear()
    expect(tab.page.locator("footer")).to_contain_text("works offline")
    tab.page.close()


def test_a_new_release_serves_new_tabs_and_leaves_an_open_one_its_work(returning):
    folder = returning.host.folder
    index = folder / "index.html"

    def let_browsers_keep(handler):
        handler.send_response(200)
        handler.send_header("Cache-Control", "max-age=600")
        handler.send_header("Content-Type", "text/html")
        handler.send_header("Content-Length", str(index.stat().st_size))
        handler.end_headers()
        handler.wfile.write(index.read_bytes())

    returning.host.overrides[SUB_PATH] = let_browsers_keep
    come_back(returning, "view=learn")[0].page.close()
    before = returning.go_to("Classify").choose(patients()).download("Download results").json()
    old = next(folder.glob("page-*"))
    new = old.rename(folder / f"page-{'0' * 12}")
    (new / "main.js").write_text(f"{(new / 'main.js').read_text()}\nwindow.isNew = true;")
    for name in ["index.html", "service-worker.js"]:
        text = (folder / name).read_text(encoding="utf-8").replace(old.name, new.name)
        (folder / name).write_text(text.replace('"id": "', '"id": "new'), encoding="utf-8")

    tab, _ = come_back(returning, "view=classify&data=titanic")
    assert tab.page.evaluate("window.isNew")
    loaded = tab.page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert not any(old.name in url for url in loaded)
    assert tab.download("Download results").json()["target"] == "Survived"
    tab.page.close()

    assert returning.download("Download results").json() == before
    expect(returning.go_to("Learn").page.locator("#lesson h1")).to_be_visible()
    assert returning.page.evaluate("window.isNew") is None


@pytest.mark.parametrize("damage", ["its memory", "its layout"])
def test_a_snapshot_that_cannot_be_restored_gives_way_to_the_ordinary_start(returning, damage):
    folder = next(returning.host.folder.glob("python-*"))
    plan = json.loads(gzip.decompress((folder / "plan.bin").read_bytes())) | {"layout": "other"}
    name, content = {
        "its memory": ("snapshot.bin", bytes(99)),
        "its layout": ("plan.bin", json.dumps(plan).encode()),
    }[damage]
    returning.page.evaluate(REPLACE, [f"{SUB_PATH}{folder.name}/{name}", [*gzip.compress(content)]])
    tab, warnings = come_back(returning, "view=lab&degree=2")
    assert any("without the snapshot" in warning for warning in warnings)
    assert tab.plotted("boundary")["xs"]
    tab.page.close()


def test_the_site_names_itself_and_the_licences_of_what_it_bundles(release):
    index = (release / "index.html").read_text(encoding="utf-8")
    assert all(part in index for part in ["<title>lrweb", 'name="description"', 'rel="manifest"'])
    manifest = json.loads((release / "manifest.webmanifest").read_text())
    assert (release / manifest["icons"][0]["src"]).exists()
    assert (release / "licences.txt").read_text(encoding="utf-8-sig") == licences()


@pytest.mark.parametrize(("link", "wanted"), [("", False), ("view=classify", True)])
def test_classifys_modules_come_before_ready_only_for_a_link_to_it(new_visitor, site, link, wanted):
    if not (packs := list(site.glob("python-*/classify.bin"))):
        pytest.skip("a draft has all of the application in one pack")
    with Host(site) as host:
        visitor = new_visitor(host).open(link)
        ready = visitor.page.evaluate("performance.timeOrigin / 1000") + visitor.mark("ready")
        sizes = [size for asked, size in host.sent if asked < ready]
        assert (packs[0].stat().st_size in sizes) == wanted
        assert "Choose a file" in visitor.go_to("Classify").page.locator("label").all_inner_texts()
        visitor.leave()
