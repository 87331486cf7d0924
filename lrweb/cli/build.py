"""`lrweb build`."""

import argparse

from lrweb.bundle.site import build_site
from lrweb.wording import say


def run(options: argparse.Namespace) -> None:
    build_site(options.folder, options.draft)
    print(say("The site is in {folder}.", folder=options.folder))
