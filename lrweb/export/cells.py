"""Keeps a visitor's text from running as a formula in a spreadsheet."""

import re

from lrweb.data.numbers import is_number

_FORMULA = re.compile(r"\s*(?:[=@＝＋－＠]|[-+](?![\d.]*\s*\Z))")


def as_text(cell: str) -> str:
    """With an apostrophe before what a spreadsheet would compute. Signed numbers stay numbers."""
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell
