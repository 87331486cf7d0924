"""A teacher sets a task, students answer it, and the teacher checks the answers."""

import csv
import io
import re

from playwright.sync_api import expect

from lrweb.settings.lab import LabSettings
from lrweb.settings.lab_tasks import seed_of
from tests.e2e.lab.test_pictures import ON_SCREEN

TASK = "Part the rings. <img src=x onerror=alert(1)>"


def fill(visitor, label, text):
    box = visitor.page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Tab")
    visitor.ready()


def answer(visitor, task, name, degree):
    visitor.open(task.partition("#")[2])
    fill(visitor, "Your name", name)
    handle = visitor.page.get_by_role("slider", name="Polynomial degree")
    for _ in range(degree - 1):
        handle.press("ArrowRight")
        visitor.ready()
    return visitor.copied()


def test_a_task_is_set_answered_and_checked(visitor):
    page = visitor.open().page
    assert page.locator(".lab-controls").evaluate("all => all.scrollHeight <= all.clientHeight")
    visitor.open("data=circles").press("Homework")
    expect(page.get_by_role("textbox", name="Task", exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    fill(visitor, "Task", TASK)
    page.get_by_label("Measurement 1").select_option(label="Training accuracy")
    visitor.ready()
    fill(visitor, "Value 1", "0.1")
    expect(page.locator(".homework .challenge")).to_contain_text("Met already")
    fill(visitor, "Value 1", "0.9")
    page.get_by_role("group", name="Lock the model").get_by_text("Polynomial degree").click()
    visitor.ready()
    page.get_by_label("Each name gets its own data").check()
    task = visitor.ready().copied("Copy the task's link")

    bo = answer(visitor, task, "Bo", 1)
    line = page.locator(".task .challenge")
    expect(line).to_contain_text("Goal not met yet")
    expect(page.get_by_role("region", name="Task")).to_have_text(TASK)
    x, y = (visitor.plotted("train 0")[axis][0] for axis in "xy")
    for plot, at in (("boundary", (x, y)), ("surface", (0, 0))):
        page.mouse.move(*(place := page.evaluate(ON_SCREEN, [f"{plot} plot", *at])))
        page.mouse.down()
        page.mouse.move(place[0] + 40 * (plot == "boundary"), place[1], steps=3)
        page.mouse.up()
    expect(page.locator("#toast")).to_contain_text("Locked by the task: Starting weights.")
    assert visitor.ready().copied() == bo

    zoe = answer(visitor, task, "  ZOË  Işık 王 ", 2)
    expect(line).to_contain_text("✓ Goal met")
    assert LabSettings.from_link(zoe).seed == seed_of("zoë ışık王")

    answers = [
        f"Dear teacher,\nmine is {zoe}. Bo sends <{bo}>",
        f"Cy\t{zoe.replace('student=ZO', 'student=Cy')}",
        bo.replace("0.9", "0.1"),
        re.sub("&lock=noise", "&noise=0.1", zoe),
        f"=1+1 {zoe}&points=3:0,0,1",
    ]
    visitor.press("Check answers")
    expect(page.get_by_role("textbox", name="Your task's link")).to_have_value(task)
    page.get_by_role("textbox", name="Answers").fill("\n".join(answers))
    visitor.press("Check")
    expect(page.get_by_role("heading", name="Goal met: 1 of 6")).to_be_visible()
    rows = list(csv.reader(io.StringIO(visitor.download("Download as CSV").text)))[1:]
    assert [row[2] for row in rows] == ["yes", *["no"] * 5]
    reasons = ["accuracy", "accuracy", "Its seed", "Its goal", "changed: Noise", "Points were"]
    for reason, row in zip(reasons, rows, strict=True):
        assert reason in row[3]
    assert (rows[3][4], rows[5][5]) == ("Same name as no. 2. Same settings as no. 2.", "'=1+1")
    assert visitor.download("Download for Excel").content.startswith(b"PK")

    page.get_by_role("link", name="Open answer 2").click()
    expect(line).to_contain_text("Goal not met yet")
    expect(line).to_be_visible()
