"""Runs an installed moodlens as a newcomer would: main_job.py PROGRAM EMPTY_FOLDER"""

import json
import os
import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

program, folder = sys.argv[1], Path(sys.argv[2])
place = {"cwd": folder, "env": os.environ | {"MOODLENS_HOME": "home", "MOODLENS_PORT": "0"}}


def run(*arguments):
    return json.loads(subprocess.check_output([program, *arguments, "--json"], **place))


server = subprocess.Popen([program, "serve"], stderr=subprocess.PIPE, text=True, **place)
try:
    addresses = (re.search(r"http://(127\.0\.0\.1:\d+)", line) for line in server.stderr)
    address = next(filter(None, addresses))[1]
    for path in ("/health", "/", "/rate", "/annotate", "/texts/zh"):
        connection = HTTPConnection(address, timeout=60)
        connection.request("GET", path)
        assert connection.getresponse().status == 200, path
    found = run("search", "孤独的雨夜", "--sheet", "sheet.png")["results"]
    assert len(found) == 9 and (folder / "sheet.png").stat().st_size
    assert run("analyse", found[0]["path"], "--card", "card.png")["words"]
    assert run("search", "--like", found[0]["path"], "--by", "texture")["results"]
    assert run("explain", "lonley and 怏怏不乐的灯塔守望者")["mood"]["pleasure"] < 0
finally:
    server.terminate()
assert server.wait(30) == 0
print(f"{program} does its main job")
