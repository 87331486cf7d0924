"""The text of a link: form-encoded pairs in the URL fragment, which never reaches the host."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode

from lrweb.notices import Refusal
from lrweb.translation import N_
from lrweb.wording import say

VERSION = 1
MAX_LENGTH = 2_000_000
"""Chromium drops a longer address."""
LOCAL_PORT = 8713
"""Of `lrweb serve`. Not a common one, since browsers keep the offline copy under its address."""

Pair = tuple[str, str]

_TOO_LONG = N_("The link is longer than the limit of {n:count} characters.")
_ADDRESS = re.compile(r"[a-zA-Z][\w+.-]*://")


def read_pairs(link: str) -> list[Pair]:
    """The keys and values of a whole link, or of just the part after its `#`."""
    if len(link) > MAX_LENGTH:
        raise Refusal(say(_TOO_LONG, n=MAX_LENGTH))
    link = link.strip()
    before, mark, after = link.partition("#")
    # In `feature=char_freq_#` the mark is part of a name, not the start of the fragment.
    if _ADDRESS.match(link) or (mark and "=" not in before):
        link = after
    return parse_qsl(link, keep_blank_values=True)


def write_pairs(pairs: Iterable[Pair]) -> str:
    """A fragment, or a piece of one, without the `#`."""
    return urlencode(list(pairs), safe=",:")
