"""The fold that chooses how the model is checked."""

from tests.app.classify.driver import Driver, patients


def opened(link=""):
    page = Driver(f"view=classify&target=outcome&{link}")
    page.choose(patients())
    page.unfold("classify.method")
    return page


def test_the_menus_write_a_rule_that_is_one_step_to_undo():
    page = opened()
    page.act("classify.holdout")
    page.act("holdout.menu", "0.column", "age")
    page.act("holdout.entry", "0.value", "60")
    held = int((page.state.table["age"].numbers >= 60).sum())
    assert f"Holds out {held} of 200 rows" in page.text
    page.act("holdout.apply")
    assert page.state.settings.holdout == "age >= 60"
    assert page.state.result.study.rows_used == 200 - held
    assert page.state.validation.test.rows_scored == held
    assert page.state.prepared.table.n_rows == 200, "menus and previews still see every row"
    page.undo()
    assert (page.state.settings.holdout, page.state.validation.test) == (None, None)


def test_a_rule_that_cannot_be_used_is_explained_and_changes_nothing():
    page = opened()
    page.act("classify.holdout")
    for rule, reason in {"age > 900": "true of no row", "agee > 1": "<mark>agee"}.items():
        page.act("holdout.text", "", rule)
        page.act("holdout.apply")
        assert reason in page.html
        assert page.state.settings.holdout is None


def test_a_long_bootstrap_shows_its_progress_and_can_be_cancelled():
    page = opened("resamples=5000")
    page.settings.validation = "bootstrap"
    while page.runner.progress is None or page.runner.progress.task != "bootstrap":
        page.runner.advance()
    assert page.runner.progress.fraction < 1
    page.runner.stop()
    assert "The check was cancelled" in page.finish().text
    page.change(resamples=20)
    assert "Corrected for optimism by 20 bootstrap resamples" in page.text
