"""Prints lrweb's speed as a Markdown table of ratios, with its peers measured in the same run."""

import argparse
import importlib
import os
import platform
import sys
import traceback
from pathlib import Path

# Before numpy is imported: the browser has one thread, so every peer gets one.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

from tests.benchmarks.frame import Bench

GROUPS = sorted(path.stem for path in (Path(__file__).parent / "groups").glob("[a-z]*.py"))


def describe(row):
    bounds = {"at least": row.at_least, "at most": row.at_most}
    target = ", ".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)
    verdict = target and ("met" if row.met else "**missed**")
    value = f"{row.value:.0f}" if row.value >= 100 else f"{row.value:.3g}"
    return f"| {row.what} | {value}{row.unit} | {target} | {verdict} | {row.detail} |"


def main():
    parser = argparse.ArgumentParser(prog="python build.py benchmark", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument("--smoke", action="store_true", help="tiny inputs, to see that it runs")
    asked = parser.parse_args()
    if unknown := set(asked.groups) - set(GROUPS):
        parser.error(f"there is no group {', '.join(unknown)}; choose from {', '.join(GROUPS)}")

    machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| what | measured | target | | detail |\n|---|---|---|---|---|", flush=True)
    broken = False
    with Bench(asked.smoke, draft=asked.smoke and bool(os.environ.get("LRWEB_DRAFT"))) as bench:
        for name in asked.groups or GROUPS:
            try:
                for row in importlib.import_module(f"tests.benchmarks.groups.{name}").measure(
                    bench
                ):
                    print(describe(row), flush=True)
            except Exception:
                traceback.print_exc()
                broken = True
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
