"""Logistic regression in the browser, and the same analysis from Python.

table = lrweb.read_table("titanic.csv")
result = lrweb.fit(table, lrweb.Settings(target="Survived"))
result.to_dict()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lrweb.notices import Message
from lrweb.report.messages import sentences

Message.wording = sentences

__all__ = [
    "Refusal",
    "Settings",
    "Unanswered",
    "fit",
    "further",
    "load_analysis",
    "load_model",
    "path",
    "predict",
    "read_table",
    "recalibrate",
    "save_model",
    "save_report",
    "table_from_columns",
    "typed_model",
    "validate",
]

if TYPE_CHECKING:
    from lrweb.api import (
        Refusal,
        Settings,
        Unanswered,
        fit,
        further,
        load_analysis,
        load_model,
        path,
        predict,
        read_table,
        recalibrate,
        save_model,
        save_report,
        table_from_columns,
        typed_model,
        validate,
    )
else:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that a view of the page imports only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'lrweb' has no attribute {name!r}")
        return getattr(import_module("lrweb.api"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
