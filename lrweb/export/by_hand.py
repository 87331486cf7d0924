"""A model without its rows, as `lrweb model` reads it and writes it out."""

from collections.abc import Callable, Sequence

from lrweb.analysis import complete
from lrweb.analysis.saved.loading import (
    carries_a_model,
    load_linked_model,
    load_model,
    looks_like_a_model,
)
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.typed.building import typed_model
from lrweb.core.work import finish
from lrweb.data.io.source import read_file
from lrweb.notices import Refusal
from lrweb.report.further.catalogue import examine_model
from lrweb.wording import say


def model_from_source(
    source: str, odds_ratios: bool, read: Callable[[str], bytes] = read_file
) -> SavedModel:
    """A link, a model file, or a text file of coefficients."""
    if carries_a_model(source):
        return load_linked_model(source)
    if looks_like_a_model(content := read(source)):
        return load_model(content)
    try:
        return typed_model(content.decode(), odds_ratios)
    except UnicodeDecodeError:
        raise Refusal(say("{file} is neither a model nor text in UTF-8.", file=source)) from None


def described(model: SavedModel, requests: Sequence[str], as_json: bool) -> str:
    found = finish(examine_model(requests or ["equation"], model))
    if as_json:
        return complete.as_json({each.key: found[each].to_dict() for each in found})
    return "\n".join(each.section(found[each]) for each in found)


def nomogram_file(model: SavedModel) -> str:
    (findings,) = finish(examine_model(["nomogram"], model)).values()
    if not findings.figures:
        raise Refusal(str(findings))
    return findings.figures[0].svg()
