"""Files whose layout needs a word from the visitor, on the page."""

import numpy as np
from playwright.sync_api import expect

RANDOM = np.random.RandomState(0)
LINES = [f"{RANDOM.randint(20, 80)},{RANDOM.rand():.2f},{RANDOM.randint(2)}" for _ in range(80)]


def test_a_ragged_file_asks_and_the_answer_goes_into_the_link(empty):
    empty.choose("\n".join(["age,dose,y", *LINES, "41,0,5,1", *LINES]))
    asking = empty.page.get_by_role("alert").filter(has_text="more cells than that in row 82")
    expect(asking).to_be_visible()
    empty.press("Leave these rows out")
    assert empty.link["long_rows"] == ["omit"]
    assert empty.download("Download results").json()["rows_used"] == 160


def test_an_encoding_that_is_not_unicode_is_detected_and_stated(empty):
    cities = ["Łódź", "Gdańsk", "Kraków", "Poznań"] * 20
    lines = [f"{city},{line}" for city, line in zip(cities, LINES, strict=True)]
    empty.choose("\n".join(["miasto,wiek,dawka,y", *lines]).encode("cp1250"))
    expect(empty.page.get_by_text("was read as Central European")).to_be_visible()


def test_a_link_with_a_misspelt_setting_opens_and_names_it(empty):
    empty.open("view=classify&data=titanic&omit=Fare&omit=Agee")
    assert "Agee" in empty.alert
    features = empty.download("Download results").json()["features"]
    assert ("Age" in features, "Fare" in features) == (True, False)
