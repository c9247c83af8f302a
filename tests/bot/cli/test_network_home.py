from types import SimpleNamespace

import psutil
import pytest


@pytest.mark.parametrize(
    ("outer", "inner", "warned"),
    [("ext4", "nfs4", True), ("ext4", "fuse.sshfs", True), ("cifs", "ext4", False)],
)
def test_doctor_notices_a_home_on_a_network_drive(
    moodlens, tmp_path, monkeypatch, outer, inner, warned
):
    mounts = [("/", outer), (tmp_path, "autofs"), (tmp_path, inner), (tmp_path / "ho", "nfs")]
    table = [SimpleNamespace(mountpoint=str(path), fstype=kind) for path, kind in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)
    run = moodlens("doctor")
    assert ("network drive" in run.out, run.status) == (warned, warned)
