"""argparse's own words and line breaks, in the language of the run."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from lrweb.translation import N_, translate
from lrweb.widths import wrapped

_ARGPARSE_SAYS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("expected one argument"),
    N_("ignored explicit argument %r"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


@contextmanager
def argparse_translated() -> Iterator[None]:
    """It calls gettext for these, but in a domain for which Python has no catalogue."""
    own = vars(argparse)["_"]
    vars(argparse)["_"] = lambda text: translate(text) if text in _ARGPARSE_SAYS else text
    try:
        yield
    finally:
        vars(argparse)["_"] = own


class HelpFormatter(argparse.RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrapped(text, width)
