"""A setting's words are marked for translation by their place, and said when they are shown."""

from lrweb.settings.classify import Settings
from lrweb.translation import speaking


def test_a_choice_keeps_its_id_in_another_language():
    field = Settings.fields()["missing"]
    with speaking("zh"):
        assert (field.title, field.titles["fill"]) == ("缺失值", "填补")
        assert Settings.from_link("missing=fill").to_link().endswith("missing=fill")
