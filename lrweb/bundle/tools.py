"""Runs the programs that a build needs."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from lrweb.notices import Refusal
from lrweb.translation import N_
from lrweb.wording import say

INSIDE = Path(__file__).parent / "inside"


def announce(step: str) -> None:
    print(step, file=sys.stderr, flush=True)


def run(program: str, *arguments: str | Path, failure: str) -> None:
    """Run quietly. If the program fails, refuse with `failure` and what the program said."""
    path = shutil.which(program)
    if path is None:
        lacking = N_(
            "Building the site needs Node.js 20 or newer, and {program} was not found. "
            "Install it from https://nodejs.org, then try again."
        )
        raise Refusal(say(lacking, program=program))
    ended = subprocess.run([path, *arguments], capture_output=True, text=True, errors="replace")
    if ended.returncode:
        raise Refusal(f"{failure}\n{ended.stderr.strip()}")


def run_in_pyodide(script: str, **job: object) -> None:
    arguments = INSIDE / script, json.dumps(job, default=str)
    run("node", *arguments, failure=say("The build step {script} failed.", script=script))
