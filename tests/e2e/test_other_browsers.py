"""The main path in Firefox, on a first visit and then offline from the snapshot.

LRWEB_BROWSERS=firefox,webkit adds WebKitGTK, on Debian and its kin.
"""

import json
import os
import queue
import signal
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

import lrweb
from tests.e2e.browsers import firefox_command, webkit_command
from tests.e2e.harness import Host
from tests.e2e.tables import patients

COMMANDS = {"firefox": firefox_command, "webkit": webkit_command}
PAGE = b'<!doctype html><body><script type="module" src="journey.js"></script>'
# The accent needs a pack that is loaded on demand.
TABLE = patients().replace("north", "nörth").encode("cp1252")


def stage_journey(host, reports):
    def go_offline(handler):
        host.overrides[""] = lambda handler: setattr(handler, "close_connection", True)
        handler.answer(b".")

    def report(handler):
        reports.put(json.loads(unquote(handler.path.partition("?")[2])))
        handler.answer(b".")

    script = Path(__file__).with_name("journey.js").read_bytes()
    host.overrides |= {
        "/journey.html": lambda handler: handler.answer(PAGE, "text/html"),
        "/journey.js": lambda handler: handler.answer(script, "text/javascript"),
        "/table.csv": lambda handler: handler.answer(TABLE),
        "/go-offline": go_offline,
        "/report": report,
    }


@pytest.mark.parametrize("name", os.environ.get("LRWEB_BROWSERS", "firefox").split(","))
def test_the_main_path_gives_the_native_answer(name, site, playwright, tmp_path):
    reports = queue.Queue()
    # The browser's own cache would hide whatever the offline copy fails to supply.
    with Host(site, cacheable=False) as host:
        stage_journey(host, reports)
        command = [*COMMANDS[name](playwright, tmp_path), f"{host.url}journey.html"]
        home = {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with subprocess.Popen(command, env=os.environ | home, start_new_session=True) as browser:
            try:
                report = reports.get(timeout=300)
            finally:
                os.killpg(browser.pid, signal.SIGTERM)

    assert report["problems"] == []
    # WebKit numbers one library's functions differently, and rightly declines the snapshot.
    assert name == "webkit" or report["fallbacks"] == []
    expected = lrweb.fit(lrweb.read_table(TABLE)).to_dict()["coefficients"]
    assert len(report["visits"]) == 2
    assert report["visits"][1]["printed"] == "[0 1 2]\n"
    for visit in report["visits"]:
        assert "degree=2" in visit["link"]
        assert visit["results"]["coefficients"] == pytest.approx(expected, rel=1e-9)
