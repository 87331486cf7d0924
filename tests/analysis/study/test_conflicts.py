import pytest

import lrweb
from lrweb.analysis.study.conflicts import CONFLICTS, Option, allowed, conflicts
from lrweb.report.messages import MESSAGES

OPTIONS = {each for row in CONFLICTS for each in row[:2] if isinstance(each, Option)}


def test_each_conflict_has_its_reason_in_words():
    assert [reason for _, _, reason in CONFLICTS if reason not in MESSAGES] == []


@pytest.mark.parametrize("option", sorted(OPTIONS, key=repr), ids=repr)
def test_withdrawing_an_option_gives_its_default(option):
    changes = lrweb.Settings().changes_in(option.withdrawals[0].link)
    assert changes == {option.name: lrweb.Settings.param[option.name].default}


def test_what_is_refused_in_a_link_is_not_offered():
    settings = lrweb.Settings(weights="n")
    assert not allowed("survey_weights", "w", settings, None)
    assert allowed("survey_weights", None, settings, None)
    assert conflicts(settings) == []
    (question,) = conflicts(settings.replace(survey_weights="w"))
    assert [each.link for each in question.answers] == ["survey_weights=", "weights="]
