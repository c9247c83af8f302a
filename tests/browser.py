"""Finds Chromium for the browser tests. `python -m tests.browser` installs it if there is none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = "The browser tests need Chromium. Install it with: python -m tests.browser"


def find_chromium(playwright):
    """Returns the path of the system's Chromium, or else of Playwright's own, or None."""
    places = (*NAMES, playwright.chromium.executable_path)
    return next(filter(None, map(shutil.which, places)), None)


def install():
    """Tries the system's package first: a bare container lacks the libraries of Playwright's."""
    commands = [[sys.executable, "-m", "playwright", "install", "chromium"]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        commands[:0] = ["apt-get", "update", "-qq"], ["apt-get", "install", "-qqy", "chromium"]
    with sync_playwright() as playwright:
        while not (path := find_chromium(playwright)):
            if not commands:
                sys.exit(f"Chromium could not be installed. Put one of {NAMES} on the PATH.")
            subprocess.run(commands.pop(0), env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    print(f"The browser tests will use {path}")


if __name__ == "__main__":
    install()
