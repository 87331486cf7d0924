"""Each catalogue has every message and no other, and is read as gettext would read it."""

import gettext
from io import BytesIO

import pytest
from babel.messages import Message
from babel.messages.mofile import write_mo

from lrweb.bundle.catalogues.checking import faults
from lrweb.bundle.catalogues.extraction import messages
from lrweb.bundle.catalogues.updating import read
from lrweb.lessons.settings import LearnSettings
from lrweb.settings.classify import Settings
from lrweb.settings.demonstrations import DemonstrationSettings
from lrweb.settings.fields import Choice
from lrweb.translation import NC_, Catalogue, Plural, language, languages, speaking, translate
from lrweb.wording import say

UPDATE = "Run python -m lrweb.bundle.catalogues, and translate what it lists."


def keys(catalogue):
    return {(each.context, each.id) for each in catalogue if each.id}


@pytest.fixture(scope="module")
def source():
    return messages()


@pytest.fixture(scope="module", params=languages()[1:])
def catalogue(request):
    return read(request.param)


def test_no_message_is_lacking_or_left_over(source, catalogue):
    assert keys(source) - keys(catalogue) == set(), UPDATE
    assert keys(catalogue) - keys(source) == set(), UPDATE


def test_every_message_is_translated_with_its_places_and_markup(catalogue):
    assert [(each.id, fault) for each in catalogue if each.id for fault in faults(each)] == []


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("", "no translation"),
        ("<b>{n:count}</b> 行，`x`", "places"),
        ("<b>{n:count}</b> 行，{nome:q}，`x`", "places"),
        ("<b>{n:percent}</b> 行，{name:q}，`x`", "places"),
        ("<b>{n:count}</b> 行，{name:q，`x`", "filled in"),
        ("{n:count} 行，{name:q}，`x`", "markup"),
        ("<b>{n:count}</b> 行，{name:q}，`y`", "markup"),
    ],
)
def test_a_translation_that_differs_is_found(translation, fault):
    english = "<b>{n:count}</b> rows, {name:q}, `x`"
    assert list(faults(Message(english, "`x`：{name:q}，<b>{n:count}</b> 行"))) == []
    (found,) = faults(Message(english, translation))
    assert fault in found


def test_a_translation_marked_as_a_guess_does_not_count():
    assert list(faults(Message("Seed", "种子", flags=["fuzzy"]))) == ["has no translation"]


@pytest.mark.parametrize("settings", [Settings, DemonstrationSettings, LearnSettings])
def test_every_label_help_and_title_of_a_setting_is_extracted(source, settings):
    shown = set()
    for field in settings.fields().values():
        item = getattr(field, "item", field)
        shown |= {field.label, field.doc, *(item.names if isinstance(item, Choice) else ())}
    assert {(getattr(text, "context", None), text) for text in shown} - keys(source) == set()


def test_the_catalogue_says_what_its_compiled_form_would(catalogue):
    compiled = BytesIO()
    write_mo(compiled, catalogue)
    standard = gettext.GNUTranslations(BytesIO(compiled.getvalue()))
    with speaking(catalogue.locale_identifier):
        for context, text in keys(catalogue):
            if context:
                assert translate(NC_(context, text)) == standard.pgettext(context, text)
            elif isinstance(text, str):
                assert translate(text) == standard.gettext(text)
            else:
                for n in (1, 2):
                    assert translate(Plural(*text), n) == standard.ngettext(*text, n)


EDITED = r"""msgid ""
msgstr ""
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n==2 ? 1 : "
"2;\n"

msgid "a \"long\" "
"line\n"
msgstr ""
"één "
"regel\n"

#, fuzzy
#| msgid "earlier"
msgid "guess"
msgstr "gok"

msgid "row"
msgid_plural "rows"
msgstr[0] "one"
msgstr[1] "two"
msgstr[2] "many"

#~ msgid "gone"
#~ msgstr "weg"
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_catalogue_may_be_saved_as_an_editor_saves_it(line_end):
    edited = Catalogue(BytesIO(EDITED.replace("\n", line_end).encode()))
    said = map(edited.gettext, ['a "long" line\n', "guess", "gone"])
    assert list(said) == ["één regel\n", "guess", "gone"]
    assert [edited.ngettext("row", "rows", n) for n in (1, 2, 3)] == ["one", "two", "many"]


def test_one_english_word_can_have_two_translations():
    with speaking("zh"):
        assert (say(NC_("button", "Step")), say("Step")) == ("单步", "步数")
    assert (language(), say(NC_("button", "Step"))) == ("en", "Step")
