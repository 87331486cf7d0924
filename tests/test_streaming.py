"""`lrweb predict` gives the same output, notices and refusals in blocks as on the whole file."""

import bz2
import gzip
import subprocess
import sys

import numpy as np
import pytest

import lrweb
from lrweb.cli import main
from lrweb.cli import predict as command
from lrweb.data.grid.limits import MAX_FILE_BYTES
from lrweb.data.io.streamed import tally

HEADER = "id,region,age,dose,smoker,seen,remark"
N = 3000
PREPARED = 'column.month=month(seen)&column.smokes=smoker in ("yes")&filter=age > 20'


def rows(n=N, seed=1):
    random = np.random.RandomState(seed)
    return [
        [
            f"P{at}",
            str(random.choice(["north", "south", "east"])),
            str(random.randint(18, 90)),
            f"{random.normal():.4f}",
            str(random.choice(["yes", "no"])),
            f"{random.randint(1, 29)}/{random.randint(1, 13):02}/2024",
            "fine",
        ]
        for at in range(n)
    ]


def text(change=None, above=(), below=(), header=HEADER, separator=",", end="\n"):
    """`change` gives the cells for each row's position and cells."""
    body = (separator.join((change and change(at, x)) or x) for at, x in enumerate(rows()))
    return end.join([*above, *filter(None, [header.replace(",", separator)]), *body, *below, ""])


def cell(column, every, *values, start=0):
    def change(at, row):
        if at >= start and at % every == every - 1:
            return [*row[:column], values[at // every % len(values)], *row[column + 1 :]]
        return None

    return change


def subtotals(every):
    table = rows()

    def change(at, row):
        if at % every == every - 1:
            age, dose = (sum(float(x[i]) for x in table[at + 1 - every : at]) for i in (2, 3))
            return ["Subtotal", "", f"{age:.0f}", f"{dose:.4f}", "", "", ""]
        return None

    return change


def commas(at, row):
    return [*row[:3], row[3].replace(".", ","), *row[4:]]


FILES = {
    "plain": lambda: text(),
    "line breaks": lambda: text(cell(6, 7, '"one\ntwo"', '"a ""b""\n\n,c"', '"x\r\ny"')),
    "a cell longer than a block": lambda: text(cell(6, 1400, '"' + "word\n" * 3000 + '"')),
    "titles and totals": lambda: text(
        above=["Clinic export", ""], below=["Total,,160000,12,,,", "", "Source: our records"]
    ),
    "subtotals": lambda: text(subtotals(400)),
    "many subtotals": lambda: text(subtotals(20)),
    "a level called average": lambda: text(cell(1, 3, "average")),
    "joined files": lambda: text(lambda at, row: at % 1300 == 1299 and HEADER.split(",")),
    "empty rows": lambda: text(lambda at, _: at % 3 == 2 and [""] * (at % 7 + 1), below=[",,", ""]),
    "short rows": lambda: text(lambda at, row: at % 450 == 449 and row[:4]),
    "a lost cell": lambda: text(lambda at, row: at == 1500 and row[:1] + row[2:]),
    "a surplus cell": lambda: text(cell(6, 500, "well,quite")),
    "a surplus in doubt": lambda: text(lambda at, row: at == 1500 and ["1", "2", *row]),
    "trailing separators": lambda: text(lambda at, row: [*row, ""]),
    "an unnamed column": lambda: text(lambda at, x: [*x, "x" * (at == 1500)], header=HEADER + ","),
    "a late space before a quote": lambda: text(
        lambda at, row: [*row[:6], ' "a, b"' if at == 2800 else " fine"]
    ),
    "slips": lambda: text(cell(2, 9, "old", "?", "", "NA", "<20", "4O")),
    "blank words": lambda: text(cell(1, 700, "None", "n/a", "west", "NORTH")),
    "one unit": lambda: text(lambda at, row: [*row[:3], f"{row[3]} mg", *row[4:]]),
    "a late unit": lambda: text(cell(3, 2, "5 mg", "7 g", start=2500)),
    "Y, and an N far below": lambda: text(cell(4, 1, *"Y" * 2990, *"N" * 10)),
    "no dates": lambda: text(cell(5, 11, "soon", "31/02/2024")),
    "months first": lambda: text(cell(5, 1, *["01/02/2024"] * 2900, *["01/30/2024"] * 100)),
    "formulas": lambda: text(cell(6, 600, "=1+1", "-x", " @a")),
    "a lacking column": lambda: text(header=HEADER.replace("dose", "dos")),
    "no header": lambda: text(header=""),
    "semicolons": lambda: text(commas, above=["sep=;"], separator=";"),
    "spaces": lambda: text(separator=" "),
    "CRLF": lambda: text(end="\r\n")[:-2],
    "CR": lambda: text(end="\r"),
    "UTF-16": lambda: text(cell(6, 5, "很好")).encode("utf-16"),
    "late cp1252": lambda: text(cell(6, 9, "très bien", "déjà vu", start=2900)).encode("cp1252"),
    "GB18030": lambda: text(cell(6, 2, "情况很好", "需要复查")).encode("gb18030"),
    "gzip": lambda: gzip.compress(text().encode()),
    "bzip2": lambda: bz2.compress(text().encode()),
}
STRAY = text(cell(6, 1200, '"5 inch'))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    columns = dict(zip(HEADER.split(","), zip(*rows(400, 0), strict=True), strict=True))
    table = lrweb.table_from_columns(columns | {"y": np.random.RandomState(2).randint(2, size=400)})
    link = f"target=y&{PREPARED}&" + "&".join(
        f"feature={each}" for each in ["region", "age", "dose", "month", "smokes"]
    )
    path = tmp_path_factory.mktemp("model") / "model.json"
    lrweb.save_model(lrweb.fit(table, lrweb.Settings.from_link(link)), path)
    return str(path)


@pytest.fixture
def score(model, tmp_path, monkeypatch, capsysbinary):
    def run(content, *options, block=10**8, limit=1000):
        """With a small `limit`, the file cannot be read whole instead."""
        monkeypatch.setattr(command, "BLOCK_BYTES", block)
        monkeypatch.setattr(command, "MAX_FILE_BYTES", limit)
        (tmp_path / "a").write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["predict", model, str(tmp_path / "a"), *options])
        out, err = capsysbinary.readouterr()
        return status, err.decode(), out.split(b"\n")

    return run


@pytest.mark.parametrize("name", FILES)
def test_blocks_change_nothing(name, score, monkeypatch):
    content = FILES[name]()
    whole = score(content)
    monkeypatch.setattr(lrweb.api, "predict", None)
    assert score(content, block=7001) == whole


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_wherever_the_blocks_fall(name, score):
    content = FILES[name]()
    whole = score(content)
    for block in (997, 2048, 4099, 9000):
        assert score(content, block=block) == whole


@pytest.mark.parametrize("name", ["slips", "one unit", "a late unit", "semicolons", "no dates"])
def test_spellings_past_the_tallys_limit_are_still_counted(name, score, monkeypatch):
    monkeypatch.setattr(tally, "_FEW", 30)
    monkeypatch.setattr(tally, "MANY_SPELLINGS", 400)
    assert score(FILES[name](), block=9000) == score(FILES[name]())


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (STRAY, "--settings=quotes=text"),
        (STRAY, "--settings=quotes=cells"),
        (text(above=["a,b"] * 3), "--settings=title_rows=3&footer_rows=1200&threshold=0.45"),
        (text(cell(6, 500, "1,2")), "--settings=long_rows=omit"),
        (text(), "--settings=type.absent=number"),
        (text(), "--reasons"),
    ],
    ids=lambda value: value[:30],
)
def test_options_hold(content, option, score):
    assert score(content, option, block=9000) == score(content, option)


def test_a_stray_quote_has_the_file_read_whole_or_else_is_refused(score):
    assert score(STRAY, block=9000, limit=MAX_FILE_BYTES) == score(STRAY)
    status, message, _ = score(STRAY, block=9000)
    assert (status, "line 1,201" in message, "quotes=text" in message) == (2, True, True)


def test_a_failure_halfway_leaves_the_old_file_and_no_other(score, tmp_path, monkeypatch):
    def write_long(model, table, reasons, write):
        write(b"half")
        raise KeyboardInterrupt

    (output := tmp_path / "scored.csv").write_text("old")
    assert score(gzip.compress(text().encode())[:-500], f"--output={output}", block=2000)[0] == 2
    monkeypatch.setattr(command, "write_long", write_long)
    assert score(text(), f"--output={output}", block=9000)[0] == 130
    assert (output.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


MEASURED = """
import sys
from lrweb.cli import main, predict
predict.BLOCK_BYTES = int(sys.argv.pop(1))
assert main(sys.argv[1:]) == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("block", "sizes"),
    [(200_000, (3, 24)), pytest.param(command.BLOCK_BYTES, (30, 300), marks=pytest.mark.slow)],
)
def test_memory_does_not_grow_with_a_piped_file(block, sizes, model, tmp_path):
    body, output, peaks = text(header="").encode(), tmp_path / "scored.csv", []
    for megabytes in sizes:
        copies = megabytes * 1_000_000 // len(body)
        program = [sys.executable, "-c", MEASURED, str(block), "predict", model, "-"]
        content = f"{HEADER}\n".encode() + body * copies
        peaks.append(int(subprocess.check_output([*program, f"--output={output}"], input=content)))
        with output.open("rb") as lines:
            assert sum(1 for _ in lines) == copies * N + 1
    print(peaks)
    assert peaks[1] - peaks[0] < 1000 * (sizes[1] - sizes[0]) / 4
