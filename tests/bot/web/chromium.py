"""Finds a browser for the tests, and installs one on a machine that has none."""

import os
import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome")


def find_or_install(playwrights_own):
    """The browser's path, or None for Playwright's own."""
    if installed := next(filter(None, map(shutil.which, NAMES)), None):
        return installed
    if playwrights_own.exists():
        return None
    # A bare container lacks the libraries that Playwright's download needs.
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run("apt-get update -qq && apt-get install -y -qq chromium", shell=True)
        if installed := shutil.which("chromium"):
            return installed
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return None
