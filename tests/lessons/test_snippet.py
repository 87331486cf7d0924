import re
from html import unescape

import pytest

from lrweb.lessons.course import course
from lrweb.lessons.markup import text_html
from lrweb.lessons.snippet import MOST_CHARACTERS, run_snippet
from tests.lessons.claims import SNIPPET


def run(*lines):
    printed = []
    fault = run_snippet("\n".join(lines), printed.append)
    return "".join(printed), fault


@pytest.mark.parametrize("lesson", course().values(), ids=course())
def test_each_lesson_offers_its_numpy_snippets_and_no_other(lesson):
    offered = re.findall(r"(?s)<textarea.*?>(.*?)</textarea>", text_html(lesson))
    codes = [snippet["code"].rstrip() for snippet in SNIPPET.finditer(lesson.text)]
    assert offered
    assert list(map(unescape, offered)) == [code for code in codes if "sklearn" not in code]


def test_an_error_names_the_reader_s_line_and_keeps_what_was_printed():
    printed, fault = run(
        "import numpy as np", "def f():", "    np.linalg.inv([[0]])", "print(1)", "f()"
    )
    assert printed == "1\n"
    assert fault == "Line 3: np.linalg.inv([[0]])\nnumpy.linalg.LinAlgError: Singular matrix"


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("x = 1\nprint(x", "Line 2: print(x\nSyntaxError: '(' was never closed"),
        (
            "rate = 1\nrat",
            "Line 2: rat\nNameError: name 'rat' is not defined",
        ),
        ("input()", "Line 1: input()\nEOFError"),
        ("def f(): f()\nf()", "Line 1: def f(): f()\nRecursionError"),
        (
            "import absent",
            "Line 1: import absent\nModuleNotFoundError: No module named 'absent'\nOnly",
        ),
        ("raise SystemExit('enough')", "enough"),
    ],
)
def test_other_faults(code, fault):
    assert run(code)[1].startswith(fault)


def test_a_warning_is_shown_with_its_line_on_every_run():
    warned = "Line 2: np.log(0)\nRuntimeWarning: divide by zero encountered in log\n"
    for _ in range(2):
        assert run("import numpy as np", "np.log(0)") == (warned, "")


def test_endless_printing_ends_even_if_errors_are_caught():
    printed, fault = run("while True:", "    try: print('ha')", "    except Exception: pass")
    assert len(printed) == MOST_CHARACTERS
    assert fault == "Stopped after printing 20,000 characters."


def test_a_run_leaves_nothing_for_the_next():
    spoil = "x = 1; np.set_printoptions(precision=1); np.random.seed(0); np.exp = 3"
    seeded, _ = run("import numpy as np", spoil, "print(np.random.RandomState(0).rand())")
    printed, fault = run("import numpy as np", "print(np.exp([1]), np.random.rand())", "x")
    assert printed.startswith("[2.71828183] 0.")
    assert seeded not in printed
    assert "NameError" in fault
