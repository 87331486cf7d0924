"""`lrweb serve`."""

import argparse

from lrweb.bundle.server import serve


def run(options: argparse.Namespace) -> None:
    serve(options.port, options.draft)
