import pytest


@pytest.fixture
def empty(visitor):
    """The shared page, with no file in it."""
    if visitor.open("view=classify").page.get_by_role("button", name="Close", exact=True).count():
        visitor.press("Close")
    return visitor
