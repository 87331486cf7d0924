import os
from pathlib import Path

import pytest

# The command follows the locale, and most tests read its English.
os.environ["LANGUAGE"] = "en"


@pytest.fixture(scope="session")
def reference_data():
    """A folder of public data files and R's answers on them, which is not ours to distribute."""
    folder = os.environ.get("LRWEB_REFERENCE_DATA")
    if not folder:
        pytest.skip("LRWEB_REFERENCE_DATA is not set")
    return Path(folder)
