"""On hosts and in frames that are not as they should be, the page starts or says why not."""

import pytest
from playwright.sync_api import expect

from tests.e2e.harness import SUB_PATH, Host


@pytest.fixture
def host(site):
    with Host(site) as host:
        yield host


def refuse(status):
    return lambda handler: handler.send_error(status)


def serve_index(host):
    return lambda handler: handler.answer((host.folder / "index.html").read_bytes(), "text/html")


@pytest.mark.parametrize("name", ["main.js", "views.js", "worker.js", "loader.js"])
def test_a_missing_script_is_said_and_can_be_tried_again(new_visitor, host, name):
    host.overrides[f"/{name}"] = refuse(404)
    visitor = new_visitor(host)
    visitor.expected = name
    visitor.page.goto(f"{host.url}#view=classify")
    expect(visitor.page.locator("#alert")).to_contain_text("Check your connection, then try again")
    assert visitor.state == "failed"
    expect(visitor.page.get_by_text("Starting Python")).to_be_hidden()
    host.overrides.clear()
    visitor.page.get_by_role("button", name="Try again").click()
    expect(visitor.page.locator("html")).to_have_attribute("data-state", "ready", timeout=120_000)


def test_a_folder_served_without_its_slash_starts(new_visitor, host):
    host.overrides[SUB_PATH[:-1]] = serve_index(host)
    visitor = new_visitor(host)
    visitor.expected = "404"  # Browsers guess at addresses before any script has run.
    visitor.page.goto(f"{host.url[:-1]}#view=classify&data=titanic")
    assert visitor.ready().link["target"] == ["Survived"]
    assert (
        visitor.page.locator("#top-bar").evaluate("bar => getComputedStyle(bar).display") != "block"
    )


@pytest.mark.parametrize("sandbox", ["", "allow-scripts"])
def test_a_sandbox_that_is_too_tight_is_named(browser, host, sandbox):
    frame = f'<iframe sandbox="{sandbox}" src="{host.url}" width=800 height=600></iframe>'
    host.overrides["/outer.html"] = lambda handler: handler.answer(frame.encode(), "text/html")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{host.url}outer.html")
        shown = page.frame_locator("iframe").locator("body").inner_text()
    assert "allow-same-origin" in shown
    assert "Starting Python" not in shown


def test_a_host_that_forbids_the_bare_folder_still_gives_an_offline_copy(new_visitor, host):
    host.overrides[SUB_PATH] = refuse(403)
    host.overrides["index.html"] = serve_index(host)
    visitor = new_visitor(host, service_workers="allow")
    visitor.page.goto(f"{host.url}index.html#view=classify")
    expect(visitor.ready().page.locator("footer")).to_contain_text("works offline", timeout=120_000)
    host.overrides = {"": lambda handler: setattr(handler, "close_connection", True)}
    visitor.page.reload()
    assert visitor.ready().state == "ready"


@pytest.mark.parametrize("cause", ["licences.txt: HTTP 403", "no room"])
def test_a_copy_that_cannot_be_stored_is_said_and_takes_no_room(new_visitor, host, cause):
    visitor = new_visitor(host, service_workers="allow")
    page = visitor.page
    if cause == "no room":
        quota = {"origin": host.origin, "quotaSize": 2_000_000}
        page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    else:
        host.overrides["licences.txt"] = refuse(403)
    visitor.open("view=classify")
    expect(page.locator("footer")).to_contain_text(cause, timeout=120_000)
    assert page.evaluate("caches.keys()") == []
    visitor.faults.clear()  # The service worker's failure is logged, as it should be.
