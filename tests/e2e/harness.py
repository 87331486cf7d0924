"""The built site on a static host, and a visitor who notices everything that goes wrong."""

import inspect
import json
import os
import re
import textwrap
import threading
import time
from dataclasses import dataclass, field
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from lrweb.bundle.server import SiteHandler

SUB_PATH = "/course/week-3/"
DESKTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 120_000


class _Handler(SiteHandler):
    def do_GET(self):
        host = self.server.host
        host.requests.append(f"{self.requestline}\n{self.headers}")
        path = urlsplit(self.path).path
        for ending, respond in host.overrides.items():
            if path.endswith(ending):
                return respond(self)
        if not path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.replace(SUB_PATH, "/", 1)
        return super().do_GET()

    def answer(self, content, media_type="application/octet-stream", length=None):
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(length or len(content)))
        self.end_headers()
        self.wfile.write(content)
        self.close_connection = length is not None

    def end_headers(self):
        if not self.server.host.cacheable:
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def copyfile(self, source, destination):
        host = self.server.host
        if line := host.line:
            for piece in line.carry(source):
                host.sent.append((time.time(), len(piece)))
                destination.write(piece)
        else:
            host.sent.append((time.time(), os.fstat(source.fileno()).st_size))
            super().copyfile(source, destination)


class Line:
    """A connection of limited speed, which all of a host's answers share."""

    def __init__(self, megabits, round_trip):
        self._bytes_a_second, self._round_trip = megabits * 1e6 / 8, round_trip
        self._free_at, self._lock = 0.0, threading.Lock()

    def carry(self, source):
        """The file in pieces, each when it would have arrived."""
        due = time.time() + self._round_trip
        time.sleep(self._round_trip)
        while piece := source.read(8192):
            with self._lock:
                due = self._free_at = max(self._free_at, due) + len(piece) / self._bytes_a_second
            time.sleep(max(due - time.time(), 0))
            yield piece


class Host:
    """Serves a folder under a sub-path, with no special headers and no compression.

    `overrides` maps the end of a path to a function that answers in the file's place.
    With a `line`, files take their time.
    """

    def __init__(self, folder, cacheable=True):
        self.folder, self.cacheable = Path(folder), cacheable
        self.requests, self.sent, self.overrides = [], [], {}
        self.line = None
        handler = partial(_Handler, directory=str(folder))
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self._server.host = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + SUB_PATH
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


@dataclass
class Download:
    name: str
    content: bytes

    @property
    def text(self):
        return self.content.decode("utf-8-sig")

    def json(self):
        return json.loads(self.content)


@dataclass
class Visitor:
    """One tab. `page` is Playwright's; its locators see into shadow roots.

    The page's policy forbids `eval`, so use locators and `expect`, not `page.wait_for_function`.
    """

    page: object
    host: Host
    faults: list = field(default_factory=list)
    expected: str | None = None  # words that mark the faults which the test itself causes

    @classmethod
    def arrive(cls, browser, host, **options):
        """A new browser profile. `options` are those of Playwright's `new_context`."""
        defaults = {"viewport": DESKTOP, "service_workers": "block"}
        context = browser.new_context(**(defaults | options))
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE_MS)
        visitor = cls(context.new_page(), host)
        context.on("console", visitor._notice_message)
        context.on(
            "weberror", lambda error: visitor.faults.append(error.error.stack or error.error)
        )
        context.on("request", visitor._notice_request)
        return visitor

    def new_tab(self, viewport=DESKTOP):
        """In the same profile, and with a Python of its own."""
        return Visitor(self.page.context.new_page(), self.host, self.faults).resize(viewport)

    def _notice_message(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _notice_request(self, request):
        if not request.url.startswith((f"{self.host.origin}/", "blob:", "data:")):
            self.faults.append(f"request to another origin: {request.url}")

    def assert_no_faults(self):
        faults = [f for f in self.faults if not (self.expected and self.expected in str(f))]
        self.faults.clear()
        assert not faults, "\n".join(map(str, faults))

    def leave(self):
        self.page.context.close()

    def open(self, fragment=""):
        """Follow a link, in the running page if there is one, and wait for the result."""
        if self.page.url.startswith(self.host.url):
            self.page.evaluate(_PASTE_LINK, fragment)
        else:
            self.page.goto(f"{self.host.url}#{fragment}")
        return self.ready()

    def ready(self):
        self.page.wait_for_selector("html:is([data-state=ready], [data-state=failed])")
        assert self.state != "failed", self.alert
        return self

    @property
    def state(self):
        return self.page.locator("html").get_attribute("data-state")

    @property
    def alert(self):
        return self.page.locator("#alert [role=alert]").text_content()

    @property
    def link(self):
        """The address's settings, as lists by key."""
        return parse_qs(urlsplit(self.page.url).fragment, keep_blank_values=True)

    def mark(self, name):
        """Seconds from navigation to a performance mark."""
        script = "name => performance.getEntriesByName(name)[0].startTime / 1000"
        return self.page.evaluate(script, f"lrweb:{name}")

    def bytes_before(self, mark):
        then = self.page.evaluate("performance.timeOrigin / 1000") + self.mark(mark)
        return sum(size for when, size in self.host.sent if when < then)

    def wait_until_stored(self):
        """Wait for the service worker, which needs `service_workers="allow"`, to hold the site."""
        self.page.evaluate(_STORED)
        return self

    def resize(self, viewport):
        self.page.set_viewport_size(viewport)
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.ready()

    def plot_menu(self, title):
        return self.press(f"{title}: options")

    def unfold(self, title):
        """Open a fold, unless it is open."""
        named = re.compile(f"^{re.escape(title)}")
        opener = self.page.locator(".opener, summary").filter(has_text=named, visible=True).first
        if not opener.evaluate("it => it.ariaExpanded === 'true' || it.parentNode.open"):
            opener.click()
        return self.ready()

    def open_every_fold(self):
        closed = self.page.get_by_role("button", expanded=False)
        while closed.count():
            closed.evaluate_all("openers => openers.forEach((opener) => opener.click())")
            self.ready()
        return self

    def explore(self):
        """Open each fold, tab and form in turn, several at a time, and yield at each stop."""
        seen = self.page.evaluate_handle("new Set()")
        while self.page.locator(_LEADS).evaluate_all(_PRESS_NEXT, seen):
            yield self.ready()

    def go_to(self, view):
        self.page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
        return self.ready()

    def choose(self, file, label="Data file", name="table.csv"):
        """Give a file input a path, or text or bytes, and wait for the result."""
        if not isinstance(file, Path):
            content = file.encode() if isinstance(file, str) else file
            file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.get_by_label(label, exact=True).set_input_files(file)
        return self.ready()

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button).assert_no_faults()
        return Download(started.value.suggested_filename, started.value.path().read_bytes())

    def copied(self, button="Copy link"):
        self.page.evaluate("document.getElementById('toast').replaceChildren()")
        self.press(button)
        self.page.wait_for_selector("#toast:not(:empty)")
        return self.page.evaluate("navigator.clipboard.readText()")

    def plotted(self, name):
        """The columns of the open view's ColumnDataSource, or glyph renderer, with this `name`."""
        return self.page.evaluate(_PLOTTED, name)


_LEADS = """[aria-expanded=false][data-action], summary, .tab[aria-pressed=false],
  #classify select.tab option, [data-action="prepare.add"],
  [data-action="lab.homework"][data-key=check]"""

# Of the controls that bring more into view, uses a new one of each group.
_PRESS_NEXT = """(leads, seen) => {
  const control = (lead) => lead.closest("select") ?? lead;
  const group = (lead) => control(lead).dataset.action ?? lead.textContent;
  const name = (lead) => `${group(lead)} ${lead.dataset.key} ${lead.value}`;
  const fresh = leads.filter((lead) => control(lead).checkVisibility() && !seen.has(name(lead)));
  for (const lead of new Map(fresh.map((each) => [group(each), each])).values()) {
    seen.add(name(lead));
    if (lead.matches("summary")) lead.parentNode.open = true;
    else if (!lead.matches("option")) lead.click();
    else {
      lead.selected = true;
      for (const type of ["input", "change"])
        control(lead).dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    }
  }
  return fresh.length > 0;
}"""

_PASTE_LINK = """fragment => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  const before = location.href;
  location.hash = fragment;
  if (location.href === before) dispatchEvent(new Event("hashchange"));
})"""

_STORED = """() => navigator.serviceWorker.controller !== null
  || new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = () => resolve()))"""

_PLOTTED = """name => {
  const open = document.querySelector("#views > :not([hidden])");
  const shown = [...Bokeh.index].find((view) => view.el?.parentNode === open);
  const model = shown.model.document.get_model_by_name(name);
  if (!model) throw new Error(`no model is named ${name}`);
  const { data } = model.data_source ?? model;
  const plain = (x) => (x?.[Symbol.iterator] && typeof x !== "string" ? Array.from(x, plain) : x);
  return Object.fromEntries(plain(data instanceof Map ? data : Object.entries(data)));
}"""


class BrowserPython:
    """The site's own Python, started by its own loader in a worker of the tests'."""

    def __init__(self, visitor):
        self.visitor, host = visitor, visitor.host
        index = (host.folder / "index.html").read_text(encoding="utf-8")
        release = next(line for line in index.splitlines() if 'id="release"' in line)
        icon = '<link rel="icon" href="icon.svg">'
        page = f"<!doctype html>{icon}{release}".encode()
        script = (Path(__file__).parent / "python_worker.js").read_bytes()
        host.overrides["/tests.html"] = lambda handler: handler.answer(page, "text/html")
        host.overrides["/tests.js"] = lambda handler: handler.answer(script, "text/javascript")
        self.visitor.page.goto(f"{host.url}tests.html")
        self.visitor.page.evaluate(_START_PYTHON)

    def put(self, path):
        """Copy a file, or bytes, into the browser's file system. Returns its path there."""
        content = path if isinstance(path, bytes) else Path(path).read_bytes()
        name = "given" if isinstance(path, bytes) else Path(path).name
        overrides = self.visitor.host.overrides
        overrides["/tests.data"] = lambda handler: handler.answer(content)
        return self.visitor.page.evaluate("path => ask({ path })", f"/tmp/{name}")

    def run(self, source):
        """Run Python source, in globals that last. Returns its last expression, through JSON."""
        answer = self.visitor.page.evaluate("source => ask({ source })", textwrap.dedent(source))
        return json.loads(answer)

    def call(self, function, *arguments):
        """Run a function that makes its own imports. Arguments and result go through JSON."""
        source = textwrap.dedent(inspect.getsource(function))
        given = f"*__import__('json').loads({json.dumps(arguments)!r})"
        return self.run(f"{source}\n{function.__name__}({given})")


_START_PYTHON = """async () => {
  const { page } = JSON.parse(document.getElementById("release").textContent);
  const { readRelease } = await import(`./${page}release.js`);
  const worker = new Worker("tests.js", { type: "module" });
  window.ask = (question) => new Promise((resolve, reject) => {
    worker.onmessage = ({ data: { answer, error } }) => (error ? reject(error) : resolve(answer));
    worker.postMessage(question);
  });
  await ask({ release: readRelease() });
}"""
