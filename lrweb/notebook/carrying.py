"""A table as a file, and in a link, so that the page can open it."""

import csv
import io

from lrweb.analysis.inference.result import Result
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.grid.limits import MAX_LINK_BYTES
from lrweb.data.io.packing import pack
from lrweb.data.table import Table
from lrweb.link import MAX_LENGTH
from lrweb.notices import Refusal
from lrweb.translation import N_
from lrweb.wording import say

_TOO_LARGE = N_(
    'These rows are too many for a link. Call export("analysis.lrweb") and drop that file on the '
    "page, or give rows=False for a link with the settings alone."
)


def as_file(table: Table) -> tuple[bytes, str]:
    """With an ending for its name."""
    if table.frame:
        return table.frame.as_file(), ".arrow"
    if table.source:
        return table.source, ".data"
    text = io.StringIO()
    csv.writer(text).writerows([table.names, *table.cells(slice(None))])
    return text.getvalue().encode(), ".csv"


def example_of(table: Table) -> str | None:
    return next((name for name, x in EXAMPLES.items() if x.content() == table.source), None)


def result_fragment(result: Result, rows: bool, threshold: float) -> str:
    table = result.study.source
    changes = {"data": example_of(table), "table": None, "threshold": threshold}
    settings = result.study.stated_settings().replace(**changes)
    if settings.data or not rows:
        return settings.to_link()
    content, _ = as_file(table)
    link = settings.replace(table=pack(content)).to_link() if len(content) <= MAX_LINK_BYTES else ""
    if not 0 < len(link) <= MAX_LENGTH:
        raise Refusal(say(_TOO_LARGE))
    return link
