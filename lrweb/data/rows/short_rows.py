"""Rows with too few cells. One lost from the middle puts every later cell in the wrong column."""

import numpy as np

from lrweb.core.work import Progress, Work
from lrweb.data.grid.grid import Grid
from lrweb.data.grid.layout import row_list
from lrweb.data.rows.row_sample import OrdinaryRows, Row, is_blank, is_word
from lrweb.notices import Message, Notice, Remedy
from lrweb.settings.file import FileSettings

_ROWS_PER_STEP = 500
_ENOUGH_ROWS = 10
_AT_THE_END = Remedy(Message("shifted_rows.undo"), "short_rows=end")


def settle_short_rows(
    data: Grid, width: int, settings: FileSettings
) -> Work[tuple[dict[int, Row], list[Notice]]]:
    """The rows whose cells were put back in their columns, by their numbers in the file."""
    at_most = np.cumsum(data.count_widths())
    median = np.searchsorted(at_most, [(at_most[-1] + 1) // 2, at_most[-1] // 2 + 1]).mean()
    width = min(width, int(median))
    data = data.holding(lambda part: part.widths < width)
    short, sound = data.take(data.widths < width), data.take(data.widths >= width)
    mended: dict[int, Row] = {}
    if len(short) and len(sound) >= _ENOUGH_ROWS and settings.short_rows == "auto":
        sample = OrdinaryRows.among(sound, width)
        for start in range(0, len(short), _ROWS_PER_STEP):
            part = short.take(slice(start, start + _ROWS_PER_STEP))
            for number, row in zip(part.numbers.tolist(), part.trimmed_rows(), strict=True):
                if cells := _realigned(row, width, sample):
                    mended[number] = cells
            # So many rows that merely end early show a program that drops its last empty cells.
            if not mended:
                break
            yield Progress("rows")
    notices = []
    if early := [number for number in short.numbers.tolist() if number not in mended]:
        notices.append(Notice(Message("short_rows", rows=row_list(early))))
    if mended:
        message = Message("shifted_rows", rows=row_list(mended))
        notices.append(Notice(message, remedies=(_AT_THE_END,)))
    return mended, notices


def _realigned(row: Row, width: int, sample: OrdinaryRows) -> Row | None:
    """The row with its gap, if cells that do not fit where they stand all fit further right."""
    gap = width - len(row)
    last = next((at for at, cell in enumerate(row) if not sample.expects(at, cell)), None)
    if last is None:
        return None
    moved = (at + 1 for at in reversed(range(len(row))) if not sample.expects(at + gap, row[at]))
    first = next(moved, 0)
    # Anything fits a column of remarks, so that alone is no reason to move a rare value there.
    vouched = (sample.is_typed(at + gap) and not is_blank(row[at]) for at in range(last, len(row)))
    is_no_number = last in sample.numeric and is_word(row[last])
    if first > last or not (is_no_number or any(vouched)):
        return None
    return [*row[:first], *[""] * (last - first + gap), *row[last:]]
