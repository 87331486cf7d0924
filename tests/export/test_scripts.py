"""The exported scripts are run, and must arrive at lrweb's numbers."""

import datetime
import gzip
import io
import lzma
import shutil
import subprocess
from urllib.parse import urlencode

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lrweb.export.scripts.python import python_script
from lrweb.export.scripts.r import r_script
from lrweb.expressions import write_name
from tests.data.io.test_columnar import arrow_file, arrow_stream, parquet
from tests.data.io.test_compression import zipped
from tests.data.io.test_workbooks import typed, xlsx
from tests.data.tables import written
from tests.export.analyses import AGE, ANALYSES, CONTENT, ORDINAL, fitted, link, rows
from tests.export.hard import HARD
from tests.export.untidy import UNTIDY, untidy

HEADER, *ROWS = rows()


def formatted(row):
    """The dose as money, with its thousands set off, and the age as a percentage."""
    dose = row[1] if row[1] == "NA" else f"{float(row[1]) * 1000.5:_.2f} €"
    return [row[0], dose.replace(".", ",").replace("_", "."), row[2], f"{row[3]}%", *row[4:]]


MESSY = [
    ["Ward survey"],
    [],
    HEADER,
    *map(formatted, ROWS[:200]),
    HEADER,
    [ROWS[0][0], "<0,5", *formatted(ROWS[0])[2:]],
    [ROWS[0][0], "12.5", *formatted(ROWS[0])[2:]],
    [*ROWS[1], "one too many"],
    *map(formatted, ROWS[200:]),
    ["Source: the ward's own records"],
]
CELLS = [
    [{"True": True, "False": False}.get(c, typed(c)) if c != "NA" else c for c in r] for r in ROWS
]
FILES = {
    "messy.csv": (
        written(MESSY, delimiter=";", lineterminator="\r\n").encode("utf-16"),
        link(extra=urlencode({f"blank.{AGE}": "999%", "long_rows": "omit"})),
    ),
    "bare.txt": (
        written([[row[3], row[4], row[0]] for row in ROWS], delimiter=" ").encode(),
        "target=x3&blank.x1=999",
    ),
    "book.xlsx": (
        xlsx(Data=[[], *([None, *row] for row in [[n.lstrip("=") for n in HEADER], *CELLS])]),
        link(features=(HEADER[1], "if", "y", "copy")),
    ),
}
for kind in UNTIDY:
    table, settings = untidy(kind)
    FILES[f"{kind}.csv"] = written(table).encode(), settings

(_, *SIMPLE), _ = untidy("labels")
LINES = ["size,note,y", *(f"{5 + n % 2}'{n % 3}\",,{y}" for n, (_, y) in enumerate(SIMPLE))]
FILES["inches.csv"] = "\n".join(LINES).encode(), "target=y&feature=size&type.size=category"
LINES = [
    "x,note,y",
    *(f"{n % 13},{chr(34) * (n % 40 == 7)}open,{y}" for n, (_, y) in enumerate(SIMPLE)),
]
FILES["stray quotes.csv"] = "\n".join(LINES).encode(), "target=y&feature=x&quotes=text"
FILES["polish.csv"] = (
    written(
        [
            ["miasto", "y"],
            *(
                [["Łódź", "Świętokrzyskie", "Częstochowa"][n % 3], y]
                for n, (_, y) in enumerate(SIMPLE)
            ),
        ]
    ).encode("cp1250"),
    "target=y&encoding=cp1250",
)
DATED = [["day", "flag", "dose", "y"]]
DATED += [
    [datetime.date(2024, 1 + n % 3, 15), n % 5 < 2, n % 7 / 8, y] for n, (_, y) in enumerate(SIMPLE)
]
FILES["dates.xlsx"] = xlsx(Data=DATED), "target=y&include=day"
TIMED = [[datetime.timedelta(minutes=17 * n, seconds=n), y] for n, (_, y) in enumerate(SIMPLE)]
FILES["durations.xlsx"] = xlsx(Data=[["stay", "y"], *TIMED]), "target=y"


def merged():
    book = openpyxl.Workbook()
    book.active.append(["ward", "dose", "y"])
    for n, (_, y) in enumerate(SIMPLE):
        book.active.append([None if n % 20 else f"ward {n // 20 % 3}", n % 7 / 8, y])
    for first in range(2, len(SIMPLE), 20):
        book.active.merge_cells(f"A{first}:A{first + 19}")
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods(table):
    pd.DataFrame(table).to_excel(
        content := io.BytesIO(), engine="odf", header=False, index=False, startrow=2, startcol=1
    )
    return content.getvalue()


FILES["merged.xlsx"] = merged(), "target=y&missing=fill"
FILES["dates.ods"] = ods(DATED), "target=y&include=day"
TYPED = {
    "list": [[1]] * len(SIMPLE),
    "code": [["01", "1", "NA", None][n % 4] for n in range(len(SIMPLE))],
    "grade": pd.Categorical.from_codes(np.arange(len(SIMPLE)) // 2 % 3, ["z", "a", "m"], True),
    "flag": [row[1] for row in DATED[1:]],
    "dose": np.array([row[2] if n % 19 else None for n, row in enumerate(DATED[1:])], "f4") / 3,
    "wait": [datetime.timedelta(milliseconds=n * n % 9000) for n in range(len(SIMPLE))],
    "at": pd.date_range("2024-01-01", periods=len(SIMPLE), freq="31h", tz="Asia/Tokyo"),
    "y": [y for _, y in SIMPLE],
}
for name, write in {"parquet": parquet, "feather": arrow_file, "arrows": arrow_stream}.items():
    FILES[f"typed.{name}"] = write(TYPED), "target=y&column.month=month(at)&include=wait"
FILES["typed.parquet.xz"] = lzma.compress(parquet(TYPED)), "target=y"
for name in ("stray quotes.csv", "messy.csv", "book.xlsx"):
    content, settings = FILES[name]
    FILES[f"{name}.gz"] = gzip.compress(content), settings
    FILES[f"{name}.zip"] = zipped({".DS_Store": b"", f"it's/{name}": content}), settings
CASES = {name: ("it's.csv", CONTENT, settings) for name, settings in (ANALYSES | ORDINAL).items()}
CASES |= {name: (name, *file) for name, file in FILES.items()}
for name, steps in {
    "messy.csv": {f"cut.{AGE}": "0.5", "filter": f"{write_name(HEADER[1])} > 900"},
    "book.xlsx": {"filter": 'copy == "false" or y == "yes"'},
    "dates.xlsx": {"column.day": "month(day)"},
    "dates.ods": {"filter": 'day > "2024-01-15"'},
    "clock.csv": {"column.x": "log(x)"},
    "codes.csv": {"filter": "x != 7"},
    "numbered levels.csv": {"filter": "x > 0"},
}.items():
    CASES[f"prepared {name}"] = name, FILES[name][0], f"{FILES[name][1]}&{urlencode(steps)}"
CASES["prepared trials"] = (
    "it's.csv",
    CONTENT,
    link("failures", extra="column.failures=trials-successes&trials=n&column.n=5&filter=cases>0"),
)
CASES |= {name: (f"{name}.csv", *case) for name, case in HARD.items()}


def prepared(case, folder):
    name, content, settings = CASES[case]
    (folder / name).write_bytes(content)
    return fitted(settings, content), str(folder / name)


def shown(result):
    return [at for at in result.trained.terms if at in result.estimates.shown_terms]


def check(result, coefficients, cutpoints, errors, tolerance):
    """`coefficients` has a column for each class; `errors` are the cut-points' and the last's."""
    terms, cuts = shown(result), result.estimates.ancillary.get("cutpoint", [])
    assert list(cutpoints) == pytest.approx(
        [cut.effect.value for cut in cuts], tolerance, tolerance
    )
    expected = result.estimates.coefficients[:, terms].T
    if result.estimates.symmetric:
        # A constant added to every class's intercept changes nothing.
        coefficients[0] += expected[0, 0] - coefficients[0, 0]
    assert coefficients == pytest.approx(expected, abs=tolerance, rel=tolerance)
    if result.trained.has_inference:
        expected = np.append([cut.error for cut in cuts], result.estimates.errors[:, terms])
        found = np.ravel(errors(), order="F")
        assert found == pytest.approx(expected[-len(found) :], rel=max(tolerance, 1e-5))


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # pandas' own call of calamine
@pytest.mark.parametrize("case", CASES)
def test_the_python_script_gets_the_same_numbers(case, tmp_path):
    result, path = prepared(case, tmp_path)
    found = {}
    exec(python_script(result, path), found)
    coefficients = found["coefficients"]
    assert list(coefficients.index) == [result.estimates.terms[at] for at in shown(result)]
    assert tuple(coefficients.columns) == result.estimates.classes
    check(
        result,
        coefficients.to_numpy(copy=True),
        found.get("cutpoints", []),
        lambda: found["errors"],
        1e-6,
    )
    if "probabilities" in found:
        width = found["probabilities"].shape[1]
        assert found["probabilities"] == pytest.approx(result.probabilities[:, -width:])


R_DRIVER = """
for (script in commandArgs(TRUE)) {
  found <- new.env()
  outcome <- try(capture.output(source(script, found, encoding = "UTF-8")), silent = TRUE)
  if (inherits(outcome, "try-error")) writeLines(outcome, paste0(script, ".error")) else {
    write.table(found$coefficients, paste0(script, ".b"), row.names = FALSE, col.names = FALSE)
    writeLines(as.character(found$cutpoints), paste0(script, ".cuts"))
    if (!is.null(found$probabilities)) write(t(found$probabilities), paste0(script, ".p"), 1)
    errors <- try(if (is.null(found$errors)) sqrt(diag(vcov(found$fit))) else found$errors, TRUE)
    writeLines(as.character(errors), paste0(script, ".se"))
  }
}
"""


@pytest.fixture(scope="module")
def run_in_r(tmp_path_factory):
    """Every script in one R process, which takes longer to start than they take to run."""
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    folder, runs = tmp_path_factory.mktemp("r"), {}
    for number, case in enumerate(CASES):
        result, path = prepared(case, folder)
        runs[case] = result, folder / f"{number}.R"
        runs[case][1].write_text(r_script(result, path), encoding="utf-8")
    (folder / "driver.R").write_text('invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))' + R_DRIVER)
    subprocess.run(["Rscript", folder / "driver.R", *(run[1] for run in runs.values())], check=True)
    return runs


@pytest.mark.parametrize("case", CASES)
def test_the_r_script_gets_the_same_numbers(case, run_in_r):
    result, script = run_in_r[case]
    if (failure := script.with_suffix(".R.error")).exists():
        message = failure.read_text(encoding="utf-8")
        (pytest.skip if "there is no package" in message else pytest.fail)(message)
    coefficients = np.loadtxt(f"{script}.b", ndmin=2)
    cutpoints = map(float, script.with_suffix(".R.cuts").read_text().split())
    # nnet stops on the change in deviance, which leaves it about half the digits.
    tolerance = 1e-4 if result.family.name == "softmax" else 1e-6
    check(result, coefficients, cutpoints, lambda: np.loadtxt(f"{script}.se"), tolerance)
    if (given := script.with_suffix(".R.p")).exists():
        expected = result.probabilities[:, result.family.shown]
        assert np.loadtxt(given) == pytest.approx(expected.ravel(), abs=1e-6)


def test_a_script_refuses_a_file_with_other_rows(tmp_path):
    result, path = prepared("plain", tmp_path)
    (tmp_path / "it's.csv").write_text(written([HEADER, *ROWS[:-20]]), encoding="utf-8")
    with pytest.raises(AssertionError, match="other rows"):
        exec(python_script(result, path), {})
