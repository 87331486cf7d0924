"""A catalogue written so that it merges well: sorted, unwrapped, with no line numbers or dates."""

import re
from io import BytesIO

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from lrweb.translation import catalogue_path

_KEPT_HEADERS = ("Language", "Plural-Forms", "MIME-Version", "Content-")


def read(code: str) -> Catalog:
    with catalogue_path(code).open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(code: str, source: Catalog) -> Catalog:
    """The source's messages, with the translations that there are. Others are dropped."""
    before = read(code) if catalogue_path(code).exists() else Catalog()
    after = Catalog(code, header_comment="", fuzzy=False)
    for message in filter(lambda each: each.id, source):
        entry = after[message.id] = message.clone()
        # Babel takes "50% of" for a printf format.
        entry.flags.clear()
        if (known := before.get(message.id, message.context)) and known.id == message.id:
            entry.string, entry.user_comments = known.string, known.user_comments
            entry.flags = known.flags & {"fuzzy"}
    return after


def write(code: str, catalogue: Catalog) -> None:
    file = BytesIO()
    write_po(file, catalogue, width=0, sort_by_file=True, include_lineno=False)
    header, _, entries = file.getvalue().decode().partition("\n\n")
    header = re.sub(rf'\n"(?!{"|".join(_KEPT_HEADERS)})[\w-]+: .*|\n"Language-Team.*', "", header)
    catalogue_path(code).parent.mkdir(exist_ok=True)
    catalogue_path(code).write_bytes(f"{header.strip()}\n\n{entries.strip()}\n".encode())
