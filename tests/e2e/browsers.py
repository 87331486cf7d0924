"""Finds a browser, or installs one. A browser test fails without one; it never skips."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

# Tests run in several processes, and one alone may install.
_INSTALLING = FileLock(user_cache_path("lrweb", ensure_exists=True) / "browsers.lock")

# A new profile would otherwise call on Mozilla's services.
_QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "termsofuse.bypassNotification": True,
}


def launch_chromium(playwright, **options):
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = _find_or_install(playwright.chromium, names, package="chromium")
    return playwright.chromium.launch(executable_path=path, **options)


def firefox_command(playwright, profile):
    path = _find_or_install(playwright.firefox, ["firefox-esr", "firefox"], package="firefox-esr")
    lines = [f'user_pref("{name}", {json.dumps(on)});' for name, on in _QUIET_FIREFOX.items()]
    (profile / "user.js").write_text("\n".join(lines))
    return [path, "--headless", "--no-remote", "--profile", profile]


def webkit_command(playwright, profile):
    pattern = "*/webkit2gtk-4.*/MiniBrowser"
    with _INSTALLING:
        if not (any(Path("/usr/lib").glob(pattern)) and shutil.which("xvfb-run")):
            _install_system_packages("webkit2gtk-driver", "xvfb", "xauth")
    return ["xvfb-run", "--auto-servernum", max(Path("/usr/lib").glob(pattern))]


def _find_or_install(kind, names, package):
    """Playwright's own copy, else the system's."""

    def find():
        return next(filter(None, map(shutil.which, [kind.executable_path, *names])), None)

    with _INSTALLING:
        if not find():
            subprocess.run([sys.executable, "-m", "playwright", "install", kind.name], check=False)
        if not find():
            _install_system_packages(package)
    assert find(), f"{names[0]} was not found and could not be installed. Please install it."
    return find()


def _install_system_packages(*names):
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        subprocess.run([*apt, "update", "-qq"], check=False)
        install = [*apt, "install", "-y", "-qq", "--no-install-recommends", *names]
        subprocess.run(install, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=False)
