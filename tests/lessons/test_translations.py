"""Every lesson is in every language, and says there what its original says."""

import re
from dataclasses import replace

import pytest

from lrweb.analysis.lab.experiment import Experiment
from lrweb.app.learn.footer import measure
from lrweb.lessons import translated as translations
from lrweb.lessons.challenge import judge
from lrweb.lessons.course import course
from lrweb.lessons.render import pages
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.translated import is_current, lesson_named, translated, translation_file
from lrweb.lessons.weaving import Mistranslation, woven_line, woven_text
from lrweb.translation import languages, speaking
from lrweb.widths import width
from tests.lessons import claims
from tests.lessons.claims import SNIPPET, claims_in, fault_in

each_lesson = pytest.mark.parametrize("name", course())
_SLOW = course().keys() - {"score", "straight-line", "likelihood", "multiclass", "reading"}
_CODE = re.compile(r"(?s)<(pre|code|textarea)\b.*?</\1>")


@pytest.fixture(scope="module", params=languages()[1:])
def language(request):
    return request.param


@pytest.fixture
def spoken(language):
    """Nothing measured in one language is seen in another."""
    claims.measure.cache_clear()
    with speaking(language):
        yield
    claims.measure.cache_clear()


@pytest.fixture(scope="module")
def built(language):
    return pages(language)


@pytest.fixture(scope="module")
def english():
    return pages()


@each_lesson
def test_each_lesson_has_a_current_translation(language, name):
    lesson = course()[name]
    file = translation_file(language, lesson)
    advice = f'Translate {lesson.file_name} in {file}, and write original = "{lesson.fingerprint}".'
    assert file.is_file(), advice
    source = file.read_text(encoding="utf-8")
    assert is_current(lesson, source), f"The original has changed. {advice}"
    assert translated(lesson, source).text != lesson.text


def test_no_translation_has_lost_its_original(language):
    folder = translation_file(language, course()["score"]).parent
    names = {lesson.file_name for lesson in course().values()}
    assert {file.name for file in folder.glob("*.md")} <= names


def test_the_original_stands_in_once_it_has_changed(monkeypatch):
    changed = replace(course()["score"], fingerprint="00000000")
    monkeypatch.setattr(translations, "course", lambda: {"changed": changed})
    with speaking("zh"):
        assert lesson_named("changed") is changed


@pytest.mark.usefixtures("spoken")
def test_a_part_has_one_name():
    parts = {(lesson.part, lesson_named(name).part) for name, lesson in course().items()}
    assert len(parts) == len(dict(parts)) == len({ours for _, ours in parts})


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in _SLOW)) for name in course()]
)
@pytest.mark.usefixtures("spoken")
def test_each_claim_holds_in_the_language(name):
    """No check finds a thing by its English name."""
    lesson = course()[name]
    assert {fault_in(lesson, claim) for claim in claims_in(lesson.text)} == {None}


@each_lesson
@pytest.mark.usefixtures("spoken")
def test_each_challenge_can_be_met_in_the_language(name):
    lesson = lesson_named(name)
    challenge = lesson.challenge
    start = LearnSettings.from_link(lesson.link(challenge.setup))
    solved = start.replace(**start.changes_in(challenge.solution))
    for settings, met, line in ((start, False, challenge.order), (solved, True, challenge.praise)):
        verdict = judge(lesson, measure(Experiment(settings)))
        assert verdict.met == met
        assert verdict.status.endswith(line.rpartition("}")[2])


@pytest.mark.parametrize("name", ["index", *course()])
def test_a_page_has_the_blocks_and_links_of_its_original(built, english, name):
    """The reader's place is kept as the number of a block."""
    blocks = r"<(h\d|p|ul|li|tr|pre|div|details|header|nav|textarea)\b"
    ours, theirs = built[f"{name}.html"], english[f"{name}.html"]
    assert re.findall(blocks, ours) == re.findall(blocks, theirs)
    assert sorted(re.findall(r'href=".*?"', ours)) == sorted(re.findall(r'href=".*?"', theirs))


@each_lesson
def test_no_source_notation_reaches_the_reader(built, name):
    """CommonMark leaves the stars of **“bold”** as they are when a letter comes next."""
    text = re.sub(r"<math.*?</math>|<.*?>|&#\w+;", "", _CODE.sub("", built[f"{name}.html"]))
    assert re.findall(r".{0,20}[\\$*#{}\[\]].{0,20}", text) == []


@each_lesson
def test_a_chinese_lesson_has_english_only_in_brackets(name):
    with speaking("zh"):
        text = lesson_named(name).text
    comments = re.findall(r"# .*", "".join(code["code"] for code in SNIPPET.finditer(text)))
    in_formulas = set(re.findall(r"\\text\{([A-Za-z ]+)\}", text))
    prose = re.sub(r"(?s)```.*?```|`.*?`|\$\$?.+?\$\$?|\]\{.*?\}|\]\(.*?\)|（.*?）", "|", text)
    assert re.findall(r"[A-Za-z]+ [a-z]+", "|".join([prose, *comments])) == []
    assert in_formulas <= {"max", "min", "sign", "sigmoid"}


@each_lesson
@pytest.mark.usefixtures("spoken")
def test_snippets_fit_a_phone(name):
    snippets = SNIPPET.finditer(lesson_named(name).text)
    assert [line for code in snippets for line in code[0].splitlines() if width(line) > 42] == []


ORIGINAL = r"""
## Steps

[Set it to 0.3](try:rate=0.3), as in [lesson 6](lesson:gradient). The **loss**, $\frac{1}{2}$, is
[0.41]{loss}. It wins [19 times in 20]{19, 20} for [them]{.positive}.

$$w = 1$$

```python
w = 1  # a weight

print(w)
```

```output
1
```
"""
TRANSLATION = r"""
## 步

像[第 # 课](2)那样[设为 0.3](1)。**损失** $\frac{1}{2}$ 是 {1}。
[它们]{.positive}[每 #2 次赢 #1 次]{2}。

{formula}

{code}
# 权重
"""


def test_a_translation_takes_its_links_claims_and_code_from_the_original():
    paragraph = (
        r"像[第 6 课](lesson:gradient)那样[设为 0.3](try:rate=0.3)。**损失** $\frac{1}{2}$ 是 "
        "[0.41]{loss}。\n[它们]{.positive}[每 20 次赢 19 次]{19, 20}。"
    )
    shared = ORIGINAL[ORIGINAL.index("$$") :].replace("a weight", "权重")
    assert woven_text(TRANSLATION, ORIGINAL) == f"\n## 步\n\n{paragraph}\n\n{shared}"


def test_a_figure_follows_its_original():
    woven = woven_text(TRANSLATION, ORIGINAL.replace("0.41", "0.52").replace("[19", "[18"))
    assert "[0.52]" in woven
    assert "赢 18 次" in woven


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("[设为 0.3](1)", "设为 0.3", r"links, it drops \['1'\]"),
        ("。**", "[看](3)。**", r"links, .* invents \['3'\]"),
        ("。**", "[看](try:rate=9)。**", r"links, .* invents \['try:rate=9'\]"),
        ("是 {1}", "是", r"claims, it drops \['1'\]"),
        ("是 {1}", "是 {1} {1}", r"claims, .* invents \['1'\]"),
        ("是 {1}", "是 {1} [真]{loss > 0}", r"scenes, .* invents \[\"loss > 0"),
        ("是 {1}", "是 [0.41]{1}", "Write # for each figure"),
        ("赢 #1 次", "都赢", r"19 times in 20\", it drops \['1'\]"),
        ("设为 0.3", "设为 0.4", r"figures, it drops \['0.3'\] and invents \['0.4'\]"),
        ("## 步", "步", r"headings.* drops \['## '\]"),
        ("## 步", "### 步", r"headings.* invents \['### '\]"),
        ("## 步\n\n", "", "Of the"),
        ("# 权重\n", "# 权重\n\n## 附录\n", "one paragraph for each"),
        ("**损失**", "损失", "bold terms"),
        ("{.positive}", "{.negative}", "colours"),
        ("{1}{2}$", "{1}{3}$", "formulas"),
        ("{formula}", "$$w = 2$$", "formulas"),
        ("# 权重\n", "", "one comment for each"),
        ("{code}", "print(2)", "Code is written"),
    ],
)
def test_what_a_translation_drops_or_invents_is_named(right, wrong, fault):
    assert right in TRANSLATION
    with pytest.raises(Mistranslation, match=fault):
        woven_text(TRANSLATION.replace(right, wrong), ORIGINAL)


def test_a_claim_cannot_move_ahead_of_the_link_that_makes_it_true():
    with pytest.raises(Mistranslation, match="scenes"):
        woven_text("损失是 {1}，[试试](1)。", "[Try](try:rate=1): the loss is [0.4]{loss}.")


def test_a_line_of_a_challenge_refers_to_the_checks_of_its_original():
    original = "{wrong} of {rows:.0f}, over 5."
    assert woven_line("{2} 中 {1}，超过 5。", original) == "{rows:.0f} 中 {wrong}，超过 5。"
    for line in ("{1}，超过 5。", "{2} 中 {1}，超过 6。", "{rows} 中 {1}，超过 5。"):
        with pytest.raises(Mistranslation):
            woven_line(line, original)
