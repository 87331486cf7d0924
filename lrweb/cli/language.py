"""Which language a run speaks.

One that is asked for holds for everything. The locale's holds only for what people read, so that
JSON and exported files are the same on every machine.
"""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

from lrweb.link import read_pairs
from lrweb.notices import Refusal
from lrweb.translation import SOURCE_LANGUAGE, languages, speaking

_LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


def asked_language(arguments: Sequence[str] | None) -> str | None:
    """Read ahead of the other options, whose help and errors it words. Faults are left to them."""
    ahead = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    ahead.add_argument("--lang", nargs="?")
    ahead.add_argument("--settings", nargs="?", const="", default="")
    with suppress(argparse.ArgumentError, Refusal):
        options, _ = ahead.parse_known_args(arguments)
        code = options.lang or dict(read_pairs(options.settings)).get("lang")
        return code if code in languages() else None
    return None


def locale_language() -> str:
    """As GNU gettext chooses. The output is UTF-8, which another terminal shows only in English."""
    locale = next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "")
    if locale in ("C", "POSIX") or getattr(sys.stdout, "encoding", "").lower() != "utf-8":
        return SOURCE_LANGUAGE
    wanted = (os.environ.get("LANGUAGE") or locale).split(":")
    codes = (re.split(r"[-_.@]", each)[0] for each in wanted)
    return next((code for code in codes if code in languages()), SOURCE_LANGUAGE)


def for_programs(options: argparse.Namespace) -> AbstractContextManager[None]:
    """The block's output is not worded by the locale."""
    return speaking(options.lang or SOURCE_LANGUAGE)
