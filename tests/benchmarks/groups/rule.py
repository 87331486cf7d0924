"""How soon the Lab shows an edit of an update rule, and how long the dearest rules take."""

from functools import partial
from statistics import median

from lrweb.analysis.lab.rule.starts import STARTS
from lrweb.link import write_pairs
from tests.benchmarks.frame import Row
from tests.benchmarks.groups.lab import seconds_to

# Each just within the limit on work, and never converging.
DEAREST = {
    "longest": ("steps=900&rule=w=-w" + ";m=g**w**g**w**g**w**g" * 30),
    "widest": "data=low-rank&size=2000&steps=85&rule=w=w-0*solve(H,g)",
}


def measure(bench):
    with bench.visitor() as visitor:
        visitor.open(write_pairs([("optimizer", "custom"), ("rule", STARTS["adam"])]))
        box = visitor.page.get_by_role("textbox", name="Update rule")

        def edit(factor):
            box.fill(f"{STARTS['adam']} * {factor}")
            visitor.ready()

        waits = [seconds_to(visitor, partial(edit, n)) for n in range(2, 4 if bench.smoke else 9)]
        yield Row("An edit of Adam's rule, until the plots are final", median(waits), " s")
        for name, link in {} if bench.smoke else DEAREST.items():
            waited = seconds_to(visitor, partial(visitor.open, f"optimizer=custom&{link}"))
            assert not visitor.page.get_by_text("too much work").count()
            yield Row(f"The {name} rule that a link may hold", waited, " s")
