import pytest

from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.core.work import Progress
from lrweb.notices import Question, Refusal, Unanswered
from tests.worded import Worded


@pytest.fixture
def sent():
    return []


@pytest.fixture
def runner(sent):
    return Runner(Page(sent.append))


def giving(result):
    yield Progress("Working")
    return result


def endless():
    while True:
        yield Progress("Counting", 0.5)


def raising(error):
    yield Progress("Working")
    raise error


def test_urgent_work_goes_first_and_questions_are_left_to_their_owner():
    sent, order = [], []
    runner = Runner(Page(sent.append))

    def work(name):
        order.append(name)
        raise Unanswered([Question(Worded(name), (), ())])
        yield

    runner.start("old", work("old"))
    runner.start("new", work("new"), stopped=lambda asked: order.append(type(asked)), urgent=True)
    runner.finish()
    assert order == ["new", Unanswered, "old"]
    assert sent == [{"type": "alert", "text": "old"}]


def test_only_the_newest_job_of_a_key_gives_its_result(runner):
    results = []
    runner.start("fit", endless(), results.append)
    runner.advance()
    runner.start("path", giving("path"), results.append)
    runner.start("fit", giving("newest"), results.append)
    runner.finish()
    assert results == ["path", "newest"]


def test_endless_work_gives_way_with_its_progress_and_can_be_cancelled(runner):
    stopped = []
    runner.start("fit", endless(), stopped=stopped.append)
    runner.advance()
    assert runner.busy
    assert runner.progress == Progress("Counting", 0.5)
    runner.stop()
    assert (runner.busy, runner.progress, stopped) == (False, None, [None])


def test_a_job_may_start_its_successor_under_its_own_key(runner):
    results = []
    runner.start("fit", giving(1), lambda _: runner.start("fit", giving(2), results.append))
    runner.finish()
    assert results == [2]


def test_a_delayed_job_holds_up_no_other(runner):
    results = []
    runner.start("refine", giving("late"), results.append, delay=60)
    runner.start("draft", giving("soon"), results.append)
    while runner.running("draft"):
        runner.advance()
    assert results == ["soon"]
    assert runner.busy
    assert runner.seconds_until_due() > 0


@pytest.mark.parametrize(
    ("error", "words"), [(Refusal("One class."), "One class."), (MemoryError(), "more memory")]
)
def test_a_job_that_cannot_finish_says_why_and_the_next_still_runs(runner, sent, error, words):
    stopped, results = [], []
    runner.start("fit", raising(error), stopped=stopped.append)
    runner.start("path", giving("path"), results.append)
    runner.finish()
    assert words in sent[0]["text"]
    assert words in str(stopped[0])
    assert results == ["path"]


def test_a_fault_is_shown_and_not_swallowed(runner, sent):
    runner.start("fit", raising(KeyError("x")))
    with pytest.raises(KeyError):
        runner.finish()
    assert "KeyError" in sent[0]["text"]
    assert not runner.busy


def test_an_animation_runs_until_it_says_so_and_is_not_busy(runner):
    frames = []
    runner.animate("play", lambda seconds: frames.append(seconds) or len(frames) < 2, frames.clear)
    assert runner.animating
    assert not runner.busy
    for seconds in [0.1, 0.2, 0.3]:
        runner.draw_frame(seconds)
    assert frames == [0.1, 0.2]
    assert not runner.animating
