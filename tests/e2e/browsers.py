"""Finds a browser, or installs one. A browser test fails without one; it never skips."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_SYSTEM_NAMES = ["chromium", "chromium-browser", "google-chrome"]


def launch_chromium(playwright, **options):
    path = _find_chromium(playwright)
    if path is None:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        path = _find_chromium(playwright)
    if path is None:
        install_system_package("chromium")
        path = _find_chromium(playwright)
    assert path, "No browser was found and none could be installed. Install Chromium or Chrome."
    return playwright.chromium.launch(executable_path=path, **options)


def _find_chromium(playwright):
    own = playwright.chromium.executable_path
    if Path(own).exists():
        return own
    return next(filter(None, map(shutil.which, _SYSTEM_NAMES)), None)


def install_system_package(name):
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        subprocess.run([*apt, "update", "-qq"], check=False)
        subprocess.run([*apt, "install", "-y", "-qq", "--no-install-recommends", name], check=False)
