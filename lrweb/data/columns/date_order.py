"""Whether a column's 01/02/03 has the day, the month or the year first.

This is asked only of the columns that an expression takes as dates.
"""

import datetime
from collections.abc import Collection, Iterator
from itertools import compress

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.data.cells.days import EPOCH, FIRST_YEAR, DateOrder, WrittenDates
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Notice, Question, Refusal, Remedy, ask

_YEAR_LAST: tuple[DateOrder, DateOrder] = ("dmy", "mdy")
_NEARLY_ALL = 0.9
_MOST_SLIPS = 3
_PLAIN_YEARS = (10_957, 21_915)
"""2000 to 2029, as which every program reads two digits."""


def settle_dates(table: Table, names: Collection[str]) -> tuple[list[Column], list[Notice]]:
    """These columns with their dates' order and forms in their readings, or else questions."""
    columns = [table[name] for name in names if table[name].kind == "date"]
    decided = [_decide(column, table) for column in columns]
    ask((said for _, said in decided if isinstance(said, Question)), (x.name for x in columns))
    notices = [said for _, said in decided if isinstance(said, Notice)]
    settled = []
    for column, (order, _) in zip(columns, decided, strict=True):
        notices += _remarks(column, order)
        settled.append(column.with_dates(order))
    return settled, notices


def _decide(column: Column, table: Table) -> tuple[DateOrder, Notice | Question | None]:
    """By the setting or the model, the column's own cells, their dots, or the other columns."""
    dates, given = column.written_dates, column.reading.date_order
    if given and not column.reading.date_forms:
        return given, None
    if not (orders := _possible_orders(dates)):
        return given, None
    if given:
        return given, _doubt_model(column, given, orders)
    if _is_mixed(dates):
        cell, other = (
            _first_cell(column, _only(dates, *x)) for x in (_YEAR_LAST, _YEAR_LAST[::-1])
        )
        mixed = Message("date_order.mixed", column=column.name, cell=cell, other=other)
        answers = (_answer(column, each, Message(f"read.first.{each}")) for each in orders)
        return "", Question(mixed, (column.name,), tuple(answers))
    if len(orders) == 1:
        return orders[0], None
    others = (each for each in table.columns if each.kind == "date" and each is not column)
    shown = {order: each.name for each in others if (order := _evident_order(each)) in orders}
    telling = _telling(dates, orders)
    dotted = all("." in text[:3] for text in compress(dates.texts, dates.open))
    if dotted and tuple(orders) == _YEAR_LAST and "mdy" not in shown:
        return "dmy", None
    if len(shown) != 1 or (dotted and "mdy" in shown):
        return "", _question("date_order", column, telling, orders)
    ((order, name),) = shown.items()
    values = {"cell": _first_cell(column, telling), "date": _first_date(dates, telling, order)}
    borrowed = Message("date_order.borrowed", column=column.name, other=name, **values)
    remedies = (
        _answer(column, each, Message("read.as_date", date=date))
        for each in orders
        if each != order and (date := _first_date(dates, telling, each))
    )
    return order, Notice(borrowed, (column.name,), tuple(remedies))


def _possible_orders(dates: WrittenDates) -> list[DateOrder]:
    """Those that the cells do not rule out."""
    if not dates.open.any():
        return []
    orders = [
        order
        for order, other in (_YEAR_LAST, _YEAR_LAST[::-1])
        if _only(dates, order, other).any()
        or (dates.fit(order).any() and not _only(dates, other, order).any())
    ]
    best = max(_YEAR_LAST, key=lambda order: int(dates.fit(order).sum()))
    own, other = (dates.days(order)[dates.fit(order)] for order in ("ymd", best))
    if other.size < _NEARLY_ALL * own.size:
        return ["ymd"] if own.size - other.size > _MOST_SLIPS else [*orders, "ymd"]
    if own.size <= _NEARLY_ALL * other.size:
        return orders
    # 31/01/24 could be in 2031, but days taken for years scatter the dates over three decades.
    monthly = all(text.endswith("01") for text in compress(dates.texts, dates.open))
    return [*orders, "ymd"] if monthly or own.std() <= other.std() else orders


def _only(dates: WrittenDates, order: DateOrder, other: DateOrder) -> Mask:
    return dates.fit(order) & ~dates.fit(other)


def _is_mixed(dates: WrittenDates) -> bool:
    return bool(_only(dates, "dmy", "mdy").any() and _only(dates, "mdy", "dmy").any())


def _evident_order(column: Column) -> DateOrder:
    if column.reading.date_order:
        return column.reading.date_order
    orders = _possible_orders(column.written_dates)
    return orders[0] if len(orders) == 1 else ""


def _doubt_model(column: Column, given: DateOrder, orders: list[DateOrder]) -> Question | None:
    """A later file is read as the model's was, unless its cells speak only for another order."""
    dates = column.written_dates
    for order in orders:
        lost = _only(dates, order, given)
        if lost.any() and not _only(dates, given, order).any():
            return _question("date_order.changed", column, lost, [order, given])
    return None


def _telling(dates: WrittenDates, orders: list[DateOrder]) -> Mask:
    """The texts that best show the difference between these orders."""
    first, *rest = map(dates.days, orders)
    fit = np.logical_and.reduce(list(map(dates.fit, orders)))
    differ = fit & np.logical_and.reduce([first != each for each in rest])
    return next(each for each in (differ, fit, dates.fit(orders[0])) if each.any())


def _question(code: str, column: Column, texts: Mask, orders: list[DateOrder]) -> Question:
    answers = []
    for order in orders:
        label = Message(f"read.first.{order}")
        if date := _first_date(column.written_dates, texts, order):
            label = Message("read.order_gives", first=label, date=date)
        answers.append(_answer(column, order, label))
    asked = Message(code, column=column.name, cell=_first_cell(column, texts))
    return Question(asked, (column.name,), tuple(answers))


def _answer(column: Column, order: DateOrder, label: Message) -> Remedy:
    return Remedy.setting(label, f"date_order.{column.name}", order)


def _remarks(column: Column, order: DateOrder) -> Iterator[Notice]:
    dates, name = column.written_dates, column.name
    days = dates.days(order)
    if (lost := np.isnan(days)[dates.codes] & ~dates.blank).any():
        spellings, which = column.spellings, column.by_spelling(lost)
        n, cells = int(spellings.counts[which].sum()), spellings.cite_first(which)
        # With a model, every row gets an answer.
        if np.isnan(days).all() and not column.reading.date_forms:
            raise Refusal(Message("no_day.at_all", column=name, cells=cells))
        yield Notice(Message("no_day", column=name, n=n, cells=cells), (name,))
    far = (days < _PLAIN_YEARS[0]) | (days >= _PLAIN_YEARS[1])
    if far.any() and (short := far & dates.short_years(order)).any():
        values = {"cell": _first_cell(column, short), "date": _first_date(dates, short, order)}
        span = {"first": str(FIRST_YEAR), "last": str(FIRST_YEAR + 99)}
        yield Notice(Message("short_years", column=name, **span, **values), (name,))


def _first_row(dates: WrittenDates, texts: Mask) -> int:
    return int(texts[dates.codes].argmax())


def _first_date(dates: WrittenDates, texts: Mask, order: DateOrder) -> str:
    day = dates.days(order)[dates.codes[_first_row(dates, texts)]]
    return "" if np.isnan(day) else str(EPOCH + datetime.timedelta(day))


def _first_cell(column: Column, texts: Mask) -> Message:
    return column.spellings.cite(_first_row(column.written_dates, texts))
