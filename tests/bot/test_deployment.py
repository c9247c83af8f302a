"""Every way of running moodlens leaves the reading of .env to moodlens."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from bot.settings import load_settings

ROOT = Path(__file__).parents[2]
COMPOSE = shutil.which("docker-compose")


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.skipif(not COMPOSE, reason="needs docker-compose")
@pytest.mark.parametrize(
    "written", ['"pa$sesame"', "pa$$sesame", '"pa${sesame"', r'"pa\nsesame"', '"sesame\\"']
)
def test_the_container_gets_the_same_password(written, monkeypatch):
    shutil.copytree(ROOT / "deploy", "deploy")
    Path(".env").write_text(f"\ufeffmoodlens_web_password={written}\r\n", encoding="utf-8")
    native = load_settings().web_password
    options = re.search(r"docker compose (.*) up -d", read("docs/hosting.md"))[1].split()
    done = subprocess.run(
        [COMPOSE, *options, "config", "--format", "json"],
        env=os.environ | {"PHOTOS": "/srv/photos"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "") and "sesame" not in done.stdout
    service = json.loads(done.stdout)["services"]["moodlens"]
    workdir = re.search(r"WORKDIR (.*)", read("deploy/Dockerfile"))[1]
    (mount,) = (mount for mount in service["volumes"] if mount["target"] == f"{workdir}/.env")
    monkeypatch.chdir(Path(mount["source"]).parent)
    for name, value in service["environment"].items():
        monkeypatch.setenv(name, value)
    assert load_settings().web_password == native is not None


def test_neither_compose_nor_systemd_parses_the_file():
    for file in (ROOT / "deploy").iterdir():
        assert not re.search(r"(?m)^\s*(env_file|EnvironmentFile)", read(file)), file.name


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_names_each_copyleft_dependency(readme):
    def is_copyleft(name):
        package = metadata.distribution(name)
        bundled = package.read_text("licenses/LICENSES_bundled.txt") or ""
        return "GPL" in package.metadata.get("License-Expression", "") + bundled

    required = tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]
    copyleft = list(filter(is_copyleft, (re.match(r"[\w-]+", line)[0] for line in required)))
    assert copyleft and all(name in read(readme) for name in copyleft)
