from pathlib import Path

from lrweb.settings.reference import reference_page


def test_the_settings_page_is_what_the_declarations_give():
    page = Path(__file__).parents[2] / "docs" / "settings.md"
    hint = "Run: python -m lrweb.settings.reference > docs/settings.md"
    assert page.read_text(encoding="utf-8") == reference_page(), hint
