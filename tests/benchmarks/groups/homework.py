"""How long a class's answers take to check, each on data of its own."""

from tests.benchmarks.frame import Row


def measure(bench):
    n = 3 if bench.smoke else 100
    seconds = bench.python.call(time_check, n)
    yield Row(f"Checking {n} answers in the browser, 100 steps each", seconds, " s")


def time_check(n):
    import time

    from lrweb.core.work import finish
    from lrweb.lessons.homework.answers import Marking

    task = "data=circles&goal=test_accuracy%3E0.8&lock=data&personal=true"
    pasted = "\n".join(f"#{task}&degree=2&student=Student+{at}" for at in range(n))
    start = time.perf_counter()
    answers = finish(Marking(task).check(pasted))
    assert any(each.met for each in answers)
    return time.perf_counter() - start
