"""With nothing opened, no view shows more controls or words than the first release did."""

from pathlib import Path

import pytest

from tests.e2e.harness import DESKTOP, PHONE
from tests.e2e.tables import patients

CENSUS = (Path(__file__).parent / "census.js").read_text(encoding="utf-8")
OWN_FILE = "view=classify&target=zq_relapse"
# Controls and words, as census.js counts them in that release. They were the same at both sizes.
CEILINGS = {
    "view=lab": (45, 180),
    "view=learn": (23, 342),
    "view=classify": (14, 172),
    "view=classify&data=titanic": (51, 750),
    OWN_FILE: (46, 536),
}


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_no_view_has_grown(new_tab, viewport):
    visitor = new_tab(viewport=viewport)
    for link, (controls, words) in CEILINGS.items():
        visitor.open(link)
        if link == OWN_FILE:
            visitor.choose(patients())
        found = visitor.page.evaluate(CENSUS)
        # Far fewer would mean that the census has lost sight of a part of the page.
        assert controls / 2 < len(found["controls"]) <= controls, (link, found["controls"])
        assert words / 2 < len(found["words"]) <= words, link
