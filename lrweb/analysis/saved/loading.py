"""A saved model from untrusted JSON: a model that works, or a refusal that says what is wrong."""

import json
import re

from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import FORMAT, VERSION, checksum, damaged
from lrweb.data.io.packing import unpack
from lrweb.notices import Message, Refusal
from lrweb.settings.classify import Settings

_MOST_BYTES = 20_000_000


def looks_like_a_model(content: bytes) -> bool:
    """Whether a dropped file is meant as a model, damaged or not, and not as a table."""
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip()
    return start.startswith(b"{") and FORMAT.encode() in content[:_MOST_BYTES]


def carries_a_model(source: str) -> bool:
    """Whether it is a link with one, and not a file's path."""
    return re.search(r"(^|[#&])model=", source) is not None


def load_model(content: bytes) -> SavedModel:
    # The page fetches msgspec when it is first imported, and most visits load no model.
    from lrweb.analysis.saved.schema import model_from

    if len(content) > _MOST_BYTES:
        raise Refusal(Message("model.too_large", megabytes=_MOST_BYTES // 10**6))
    try:
        document = json.loads(content, parse_int=float)
        # Python's reader lets in NaN, and half a character, which no download could then encode.
        json.dumps(document, ensure_ascii=False, allow_nan=False).encode()
        found = checksum(document) if isinstance(document, dict) else None
    except (ValueError, RecursionError):
        if looks_like_a_model(content):
            raise damaged(Message("model.not_json")) from None
        document = found = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal(Message("model.foreign"))
    if isinstance(version := document.get("version"), float) and version > VERSION:
        raise Refusal(Message("model.newer", version=version, known=VERSION))
    if document.get("checksum") != found:
        raise damaged(Message("model.changed"))
    return model_from(document)


def load_linked_model(link: str) -> SavedModel:
    """The model that a link carries."""
    packed = Settings.read_link(link)[0].model
    if packed is None:
        raise Refusal(Message("model.not_in_link"))
    return load_model(unpack(packed))
