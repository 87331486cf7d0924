"""The command and Python in Chinese. What programs read stays as it is."""

import contextlib
import io
import json
import re
import sys

import pytest

import lrweb
from lrweb.cli import main
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.translation import language, speaking
from lrweb.widths import width

CHINESE = re.compile("[\u4e00-\u9fff]")
ENGLISH = re.compile(r"\b[A-Za-z][a-z]+ [a-z]+ [a-z]{2,}\b")
FIT = ("fit", "titanic.csv", "--target", "Survived")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    (tmp_path / "titanic.csv").write_bytes(EXAMPLES["titanic"].content())

    def run(*arguments, **locale):
        for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
            monkeypatch.setenv(name, locale.get(name, ""))
        with contextlib.suppress(SystemExit):
            main(arguments)
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("arguments", "locale", "chinese"),
    [
        ([], {}, False),
        ([], {"LANG": "zh_CN.UTF-8"}, True),
        ([], {"LANG": "fr_FR.UTF-8"}, False),
        ([], {"LANG": "en_GB.UTF-8", "LC_MESSAGES": "zh_SG"}, True),
        ([], {"LANG": "zh_CN.UTF-8", "LC_ALL": "en_GB.UTF-8"}, False),
        ([], {"LANG": "en_GB.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, True),
        ([], {"LC_ALL": "C", "LANGUAGE": "zh"}, False),
        (["--lang", "zh"], {}, True),
        (["--lang=en"], {"LANG": "zh_CN.UTF-8"}, False),
        (["--settings", "https://example.org/#v=1&lang=zh"], {}, True),
        (["--settings", "lang=zh", "--lang", "en"], {}, False),
    ],
)
def test_the_language_is_the_options_then_the_links_then_the_locales(
    run, arguments, locale, chinese
):
    refusal = run("fit", "absent.csv", *arguments, **locale).err
    assert "absent.csv" in refusal
    assert bool(CHINESE.search(refusal)) == chinese
    assert language() == "en"


def test_a_terminal_that_would_garble_chinese_gets_it_only_on_request(run, monkeypatch):
    def help_in_gbk(*arguments):
        monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "gbk"))
        run(*arguments, "--help", LANG="zh_CN.GBK")
        terminal.flush()
        return terminal.buffer.getvalue().decode()

    assert help_in_gbk().isascii()
    assert "用法" in help_in_gbk("--lang", "zh")


@pytest.mark.parametrize("command", ["", "fit", "predict", "validate", "model", "serve", "build"])
def test_help_is_chinese_and_its_options_fit_the_terminal(run, command):
    text = run("--lang", "zh", *command.split(), "--help").out
    assert text.startswith("用法")
    assert not ENGLISH.search(text.partition("快速上手")[0])
    assert max(width(line) for line in text.splitlines() if CHINESE.search(line)) <= 80


@pytest.mark.parametrize(
    "arguments",
    ["", "fit", "fits", "fit a --target", "fit a --bad", "fit a --s x", "fit a --json=1"],
)
def test_argparses_own_errors_are_chinese(run, arguments):
    error = run(*arguments.split(), LANG="zh_CN.UTF-8").err.splitlines()[-1]
    assert CHINESE.search(error.partition("错误：")[2])
    assert not ENGLISH.search(error)


@pytest.mark.parametrize("arguments", [("fit", "no/a.csv"), (*FIT, "--save", "no/model.json")])
def test_the_systems_reason_is_chinese(run, arguments):
    assert "没有这个文件或文件夹" in run(*arguments, "--lang=zh").err


def test_the_summary_has_no_english_sentence(run):
    text = run(*FIT, "--lang", "zh").out
    assert "优势比" in text
    phrases = set(ENGLISH.findall(text.replace(" vs ", "\n")))
    assert phrases <= set(EXAMPLES["titanic"].read().names)


def outputs(run, folder, *more, **locale):
    names = ["model.json", "a.py", "a.R", "a.sql", "a.csv"]
    exports = [f"--export={name}" for name in names[1:]]
    run(*FIT, "--settings=missing=indicator", "--save", names[0], *exports, *more, **locale)
    (folder / "new.csv").write_text(EXAMPLES["titanic"].content().decode().replace("fem", "x", 3))
    return {name: (folder / name).read_bytes().decode() for name in names} | {
        "fit": run(*FIT, "--json", *more, **locale).out,
        "validate": run("validate", "model.json", "titanic.csv", "--json", *more, **locale).out,
        "predict": run("predict", "model.json", "new.csv", "--reasons", *more, **locale).out,
    }


def without_sentences(value):
    if isinstance(value, dict):
        return {key: without_sentences(each) for key, each in value.items() if key != "message"}
    return list(map(without_sentences, value)) if isinstance(value, list) else value


def test_a_locale_changes_nothing_that_programs_read_and_the_option_only_sentences(run, tmp_path):
    english = outputs(run, tmp_path)
    assert outputs(run, tmp_path, LANG="zh_CN.UTF-8") == english

    chinese = outputs(run, tmp_path, "--lang=zh")
    for name in ("model.json", "a.py", "a.R", "a.sql"):
        assert chinese[name] == english[name]
    for name in ("a.csv", "predict"):
        assert chinese[name].splitlines()[0] == english[name].splitlines()[0]
    for name in ("fit", "validate"):
        ours, theirs = json.loads(chinese[name]), json.loads(english[name])
        assert without_sentences(ours) == without_sentences(theirs)
    assert CHINESE.search(chinese["predict"])
    assert CHINESE.search(json.loads(chinese["fit"])["notices"][0]["message"])


def test_python_speaks_chinese_only_when_asked_and_its_frames_keep_their_names(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh")
    result = lrweb.fit(data="titanic", target="Survived")
    assert not CHINESE.search(result.summary())
    names = {name: list(frame.columns) for name, frame in result.frames.items()}
    with speaking("en"):
        lrweb.set_language("zh")
        assert "优势比" in result.summary()
        assert {name: list(frame.columns) for name, frame in result.frames.items()} == names
        with pytest.raises(lrweb.Refusal, match="语言必须是"):
            lrweb.set_language("../zh")
