"""Times a reference in R, which a machine may lack."""

import json
import shutil
import subprocess

from tests.benchmarks.frame import Row, duration, faster

_PROGRAM = """
for (name in commandArgs(TRUE)[-1]) {{
  if (!suppressMessages(require(name, character.only = TRUE, quietly = TRUE))) {{
    cat(name)
    quit(status = 3)
  }}
}}
data <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")
{setup}
.run <- function() {{ {code} }}
.times <- c()
while (length(.times) < 20 && sum(.times) < 1) {{
  .start <- Sys.time()
  .answer <- .run()
  .times <- c(.times, as.numeric(Sys.time() - .start, units = "secs"))
}}
cat("\\n[", paste(sprintf("%.17g", c(min(.times), as.numeric(.answer))), collapse = ","), "]")
"""


class NoReference(Exception):
    """Says what this machine lacks."""


def time_in_r(path, code, packages=(), setup=""):
    """The least seconds of several runs of `code`, and the numbers that it gives.

    The CSV file is `data`, with its text as factors. Reading it and `setup` are not timed.
    """
    if (rscript := shutil.which("Rscript")) is None:
        raise NoReference("Rscript is not on the path")
    script = path.with_suffix(".R")
    script.write_text(_PROGRAM.format(setup=setup, code=code), encoding="utf-8")
    done = subprocess.run([rscript, script, path, *packages], capture_output=True, text=True)
    if done.returncode == 3:
        raise NoReference(f"R lacks the package {done.stdout}")
    assert done.returncode == 0, done.stderr
    seconds, *answer = json.loads(done.stdout.splitlines()[-1])
    return seconds, answer


def beside_r(what, seconds, peer, path, code, packages=(), setup="", check=None, at_least=2):
    """A row of the table. `check` is given R's numbers, and asserts that they are lrweb's."""
    try:
        peer_seconds, answer = time_in_r(path, code, packages, setup)
    except NoReference as reason:
        return Row(what, seconds, " s", detail=f"{duration(seconds)}; {peer} skipped: {reason}")
    if check:
        check(answer)
    return faster(what, seconds, peer, peer_seconds, at_least)
