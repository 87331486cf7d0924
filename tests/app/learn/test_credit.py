import pytest

from tests.app.learn.test_view import Reader


@pytest.fixture(scope="module")
def _reader():
    return Reader()


@pytest.fixture
def reader(_reader):
    _reader.sent.clear()
    return _reader


def ticked(reader):
    return {message["lesson"] for message in reader.sent if message["type"] == "met"}


def test_meeting_a_challenge_ticks_it_off(reader):
    reader.open("lesson=boundary&data=xor").change(degree=3)
    assert ticked(reader) == set()
    reader.change(degree=2)
    assert ticked(reader) == {"boundary"}


def test_a_quick_reader_need_not_wait_for_the_first_plot(reader):
    reader.view.open("view=learn&lesson=boundary&data=xor")
    reader.change(degree=2)
    assert ticked(reader) == {"boundary"}


def test_someone_else_s_answer_earns_nothing_until_it_is_found_again(reader):
    reader.open("lesson=boundary&data=xor").open("lesson=boundary&data=xor&degree=2")
    reader.change(threshold=0.51)
    assert "Challenge met" in reader.footer
    assert ticked(reader) == set()
    reader.change(degree=1)
    reader.change(degree=2)
    assert ticked(reader) == {"boundary"}


def test_a_hidden_challenge_is_not_ticked(reader):
    reader.open("lesson=boundary&data=xor&hide=challenge").change(degree=2)
    assert ticked(reader) == set()
