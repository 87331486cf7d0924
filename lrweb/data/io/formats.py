"""What kind of file some bytes are, by how they begin. A file's name is never believed."""

import codecs
import re
from collections.abc import Mapping

from lrweb.notices import Message, Refusal

ZIP = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
SAVE_AS_TABLE = Message("save_as_table")
_HEAD_BYTES = 600
_COMPRESSIONS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh\d1AY", "lzma": rb"\xfd7zXZ"}
_COLUMNAR = {
    "parquet": rb"PAR1[\x00-\x08\x15-\x19]",
    "arrow_file": rb"ARROW1\0\0",
    "arrow_stream": rb"\xff\xff\xff\xff...\0",
}
_WITH_OWN_ADVICE = {
    "spss": rb"\$FL[23]@|.{0,200}SPSS PORT FILE|.{456,480}SPSSPORT",
    "stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0",
    "sas": rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf",
    "sas_transport": rb"HEADER RECORD\*{7}LIB",
    "rds": rb"X\n\0\0\0[\x02\x03]|B\n[\x02\x03]\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n",
    "rdata": rb"RD([XAB])[23]\r?\n\1\r?\n",
    "old_feather": rb"FEA1\0",
    "locked_parquet": rb"PARE.{0,3}\0",
    "archive": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ][0 ][0\0]",
}
_NO_TABLES = {
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0",
    "pdf": rb"%PDF-",
    "database": rb"SQLite format 3",
    "markup": rb"(?i:\s*<(?:!doctype|html|\?xml|table|svg)\b)",
    "json": rb'\s*(?:\[\s*[\[{]|\{\s*")',
    "document": rb"\{\\rtf",
}


def compression_of(content: bytes) -> str | None:
    """The name of the standard library's module for it."""
    return _first_match(_COMPRESSIONS, content)


def columnar_format(content: bytes) -> str | None:
    return _first_match(_COLUMNAR, content)


def refuse_other_formats(content: bytes) -> None:
    if name := _first_match(_WITH_OWN_ADVICE, content):
        raise Refusal(Message(f"other_format.{name}"))
    if name := _first_match(_NO_TABLES, content):
        raise Refusal(Message(f"other_format.{name}") + SAVE_AS_TABLE)


def _first_match(signatures: Mapping[str, bytes], content: bytes) -> str | None:
    head = content[:_HEAD_BYTES].removeprefix(codecs.BOM_UTF8)
    return next((name for name in signatures if re.match(signatures[name], head, re.DOTALL)), None)
