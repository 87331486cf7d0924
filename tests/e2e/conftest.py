"""Every test here fails on a console error or a request to another origin."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from lrweb.bundle.site import build_site
from tests.e2e.browsers import launch_chromium
from tests.e2e.harness import DESKTOP, BrowserPython, Host, Visitor

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site's folder. LRWEB_DRAFT=1 tests a draft, which builds in a moment."""
    folder = tmp_path_factory.mktemp("site")
    build_site(folder, draft=bool(os.environ.get("LRWEB_DRAFT")))
    return folder


@pytest.fixture(scope="session")
def host(site):
    with Host(site) as host:
        yield host


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    # Tabs in one process share their compiled WebAssembly.
    with launch_chromium(playwright, args=["--process-per-site"]) as browser:
        yield browser


@pytest.fixture
def new_visitor(browser, host):
    """Makes fresh profiles, as in `new_visitor(viewport=PHONE).open("view=learn")`."""
    visitors = []

    def arrive(host=host, **options):
        visitors.append(Visitor.arrive(browser, host, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.leave()
    for visitor in visitors:
        visitor.assert_no_faults()


@pytest.fixture(scope="session")
def _first_tab(browser, host):
    """While it stays open, other tabs of its profile start in three fifths of the time."""
    visitor = Visitor.arrive(browser, host).open("view=classify")
    yield visitor
    visitor.leave()


@pytest.fixture
def new_tab(_first_tab):
    """As `new_visitor`, for a test that needs a new page but nothing of a new profile."""
    tabs = []

    def arrive(viewport=DESKTOP):
        tabs.append(_first_tab.new_tab(viewport))
        return tabs[-1]

    yield arrive
    for tab in tabs:
        tab.page.close()
    for tab in tabs:
        tab.assert_no_faults()


@pytest.fixture(scope="module")
def _running_page(_first_tab):
    tab = _first_tab.new_tab()
    yield tab
    tab.page.close()


@pytest.fixture
def visitor(_running_page):
    """One page for a whole test file, which saves a start for each test. Begin with `open`."""
    yield _running_page.resize(DESKTOP)
    _running_page.assert_no_faults()


@pytest.fixture(scope="session")
def _running_python(_first_tab):
    return BrowserPython(_first_tab.new_tab())


@pytest.fixture
def browser_python(_running_python):
    yield _running_python
    _running_python.visitor.assert_no_faults()
