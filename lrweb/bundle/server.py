"""Serves the site on this computer, as any static host would."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lrweb.bundle.site import build_site
from lrweb.link import LOCAL_PORT
from lrweb.notices import Refusal
from lrweb.translation import N_
from lrweb.wording import say


class SiteHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # On Windows the registry decides otherwise, and often wrongly.
    extensions_map = {".js": "text/javascript", ".webmanifest": "application/manifest+json"}  # noqa: RUF012

    def handle(self) -> None:
        # A tab that is closed while it loads is nothing to report.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(port: int | None = None, draft: bool = False) -> None:
    """Build, print the address, and serve until interrupted. With no port, a free one is found."""
    with TemporaryDirectory() as folder, _listen(Path(folder), port) as server:
        build_site(Path(folder), draft)
        address = f"http://127.0.0.1:{server.server_port}/"
        print(say("lrweb is at {address} (Ctrl+C stops it)", address=address), flush=True)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _listen(folder: Path, port: int | None) -> ThreadingHTTPServer:
    handler = partial(SiteHandler, directory=str(folder))
    try:
        return ThreadingHTTPServer(("127.0.0.1", LOCAL_PORT if port is None else port), handler)
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(folder, 0)
        taken = N_("Port {port} cannot be used ({error}). Choose another.")
        raise Refusal(say(taken, port=port, error=error)) from error
