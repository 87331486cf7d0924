"""Statistics give codes and values, and every sentence is whole and can be translated."""

import ast
from string import Formatter

import pytest

from lrweb.notices import Message, Notice
from lrweb.report.messages import MESSAGES, STAGES
from lrweb.translation import Plural
from lrweb.wording import say
from tests.source import called, calls, nodes


def places_in(template):
    """The names of the values that a template needs."""
    forms = template if isinstance(template, Plural) else [template]
    names = {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}
    return names | ({"n"} if isinstance(template, Plural) else set())


def literals(node):
    """The templates or the codes that an expression can give, as far as the source shows."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    if called(node) == "Plural":
        return [Plural(*map(ast.literal_eval, node.args))]
    if isinstance(node, ast.JoinedStr) and isinstance(start := node.values[0], ast.Constant):
        return [code for code in MESSAGES if code.startswith(start.value)] or [start.value]
    return [node.value] if isinstance(node, ast.Constant) else []


def lacking(call, template):
    given = {keyword.arg for keyword in call.keywords}
    return set() if None in given else places_in(template) - given


def test_every_code_has_a_sentence_and_the_values_that_it_needs():
    wrong = [
        (place, code)
        for place, call in calls("Message")
        for code in literals(call.args[0])
        if code not in MESSAGES or lacking(call, MESSAGES[code])
    ]
    assert wrong == []


def test_every_kind_of_work_has_a_sentence():
    tasks = {task for _, call in calls("Progress") for task in literals(call.args[0])}
    assert {f"progress.{task}" for task in tasks} == {
        code for code in MESSAGES if code.startswith("progress.")
    }


def test_no_sentence_is_unused_or_declared_twice():
    written = nodes(ast.Constant | ast.JoinedStr)
    used = {c for at, node in written if "report/messages/" not in at for c in literals(node)}
    assert set(MESSAGES) - used == set()
    assert len(MESSAGES) == sum(len(stage.MESSAGES) for stage in STAGES)


def test_every_sentence_said_on_the_spot_is_given_its_values():
    said = calls("say")
    assert [at for at, call in said if isinstance(call.args[0], ast.JoinedStr | ast.BinOp)] == []
    assert [at for at, call in said for each in literals(call.args[0]) if lacking(call, each)] == []


@pytest.mark.parametrize(
    ("n", "text"), [(1, "1 row lacks"), (1309, "1,309 rows lack"), (1.5, "1.5 rows lack")]
)
def test_grammar_follows_the_count(n, text):
    assert say(Plural("{n:count} row lacks", "{n:count} rows lack"), n=n) == text


def test_braces_in_a_visitors_text_stay_text():
    names = ["{a}", "{0.__class__}", "c"]
    assert say("{names:names_or}", names=names) == '"{a}", "{0.__class__}" or "c"'


def test_a_notice_is_worded_when_it_is_shown(monkeypatch):
    notice = Notice(Message("drift.far", share=0.125) + Message("progress.fit") + None)
    monkeypatch.setitem(MESSAGES, "drift.far", "Off by {share:percent1}.")
    assert notice.to_dict() == {"code": "drift", "message": "Off by 12.5%. Fitting", "columns": []}


def test_no_constant_is_worded_at_import_before_the_language_is_known():
    def is_said_when_needed(node):
        needed = isinstance(node, ast.FunctionDef | ast.Lambda | ast.Raise)
        at_import = isinstance(node, ast.Module | ast.arguments)
        return needed or (not at_import and is_said_when_needed(node.parent))

    assert [at for at, call in calls("say") if not is_said_when_needed(call)] == []
