"""Rules of the source's shape that import-linter cannot hold."""

import ast
import re
from collections import Counter
from pathlib import PurePosixPath

from lrweb.core.families.catalogue import families_for
from lrweb.core.families.conditional import Conditional
from tests.source import called, nodes, trees

FAMILIES = {*families_for(2), *families_for(3), Conditional.name}
_CLASS_COUNT = re.compile(r"n_classes$|^len\(.*classes\)$")
_SENTENCE = re.compile(r"\b[A-Z][a-z]* (\w+ ){2,}.*[.?]$|\b(the|is|are|was|were) \w+ \w+ \w+")


def test_no_folder_has_many_modules_side_by_side():
    paths = [PurePosixPath(path) for path in trees() if not path.endswith("__init__.py")]
    assert [each for each in Counter(path.parent for path in paths).items() if each[1] > 16] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in nodes(ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def tells_families_apart(comparison):
    sides = [comparison.left, *comparison.comparators]
    values = {each.value for side in sides for each in ast.walk(side) if type(each) is ast.Constant}
    counts = any(_CLASS_COUNT.search(ast.unparse(side)) for side in sides)
    return bool(values & FAMILIES) or (counts and bool(values & {2, 3}))


def test_only_the_families_compare_a_familys_name_or_the_number_of_classes():
    assert tells_families_apart(ast.parse("len(a.classes) > 2").body[0].value)
    assert tells_families_apart(ast.parse("kind in ('ovr', 'x')").body[0].value)
    found = [place for place, node in nodes(ast.Compare) if tells_families_apart(node)]
    assert [place for place in found if not place.startswith("core/families/")] == []


def test_the_statistics_hold_no_sentences():
    assert _SENTENCE.search("That model has too many weights.")
    texts = [
        place
        for place, node in nodes(ast.Constant, "core/", "data/", "analysis/")
        if isinstance(node.value, str) and _SENTENCE.search(node.value)
        if not isinstance(node.parent, ast.Expr) and called(node.parent) != "ValueError"
    ]
    assert texts == []
