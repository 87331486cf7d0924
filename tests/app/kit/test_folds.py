from lrweb.app.kit.folds import Disclosure, TabBar, Tabs
from lrweb.app.kit.panes import Html
from lrweb.app.page import Page


def builder(built, name):
    return lambda: built.append(name) or Html(name)


def test_a_fold_is_built_once_and_only_when_opened():
    page, built = Page([].append), []
    fold = Disclosure(page, "more", "More", builder(built, "body"))
    assert built == []
    for _ in range(3):
        page.act("fold.more")
    assert built == ["body"]
    assert fold.opened


def test_tabs_build_and_show_only_what_is_chosen():
    page, built = Page([].append), []
    bar = TabBar(page, "plots", lambda: tabs.offer("abc"))
    tabs = Tabs(bar, {tab: tab.upper() for tab in "abc"}, lambda tab: builder(built, tab)())
    page.act("tabs.plots", "c")
    assert built == ["a", "c"]
    assert [body.visible for body in tabs.layout[1:]] == [False, True]
    assert (tabs.offer("ab"), tabs.offer("abc")) == ("a", "c")
