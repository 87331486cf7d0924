import gc
import os
from pathlib import Path

import pytest

# The command follows the locale, and most tests read its English.
os.environ["LANGUAGE"] = "en"
# Each core has a process of tests already, and threads of BLAS would only contend for them.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

NO_REFERENCE_DATA = "LRWEB_REFERENCE_DATA is not set"


def pytest_collection_finish():
    """The garbage collector would spend a seventh of the time on modules and tests, which stay."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def reference_data():
    """A folder of public data files and R's answers on them, which is not ours to distribute."""
    folder = os.environ.get("LRWEB_REFERENCE_DATA")
    if not folder:
        pytest.skip(NO_REFERENCE_DATA)
    return Path(folder)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With LRWEB_NO_SKIPS=1, a test that lacks R, one of its packages or PostgreSQL fails."""
    report = yield
    if report.skipped and os.environ.get("LRWEB_NO_SKIPS"):
        reason = report.longrepr[2]
        if NO_REFERENCE_DATA not in reason:
            report.outcome, report.longrepr = "failed", f"LRWEB_NO_SKIPS is set. {reason}"
    return report
