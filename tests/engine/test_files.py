import hashlib
import random

import pytest

FILES = """
    vars: {name: sdk 工具.bin}
    artifacts:
      sdk: {file: "{{ name }}", obtain: Ask the vendor}
    steps:
      - {id: early, run: touch /early, check: test -e /early}
      - {id: sdk, run: "cp {{ artifacts.sdk }} /sdk", check: test -e /sdk}
"""


def put(lab, content):
    (lab.artifacts / "sdk 工具.bin").write_bytes(content)


def test_a_missing_file_is_named_before_anything_changes(host, site):
    run = site(FILES)
    for outcome in (run("plan"), run()):
        step = outcome.steps()["site/sdk"]
        assert (outcome.code, step["status"]) == (1, "failed")
        assert "sdk 工具.bin" in step["found"]
        assert "Ask the vendor" in step["hint"]
    assert not host.exists("/early")


def test_files_go_only_to_steps_that_are_due_and_accepted_bytes_make_them_due(lab, host, site):
    run = site(FILES)
    put(lab, b"one")
    assert run().code == 0
    put(lab, b"other")
    assert "has changed" in run("verify").steps()["site/sdk"]["found"]
    assert (run().code, host.read("/sdk")) == (1, "one")
    assert (run("apply", "--accept", "sdk 工具.bin").code, host.read("/sdk")) == (0, "other")
    (lab.artifacts / "sdk 工具.bin").unlink()
    assert run().host()["status"] == "ok"


def test_a_cut_upload_resumes(lab, site):
    host = lab.host(relay=True)
    content = random.Random(1).randbytes(24 << 20)
    put(lab, content)
    host.relay.cut_after(16 << 20)
    assert site(FILES)().code == 0
    assert host.run("sha256sum </sdk").stdout.split()[0] == hashlib.sha256(content).hexdigest()
    assert host.relay.connections == 2
    assert host.relay.bytes_to_target < len(content) + (8 << 20)


@pytest.mark.parametrize("openssl", ["test -x /usr/bin/openssl", "rm /usr/bin/openssl", "ln -sf true /usr/bin/openssl"])
def test_a_damaged_copy_or_remnant_on_the_host_is_replaced(lab, host, site, openssl):
    host.run(openssl)
    put(lab, b"the real thing")
    host.write("/opt/provision/files/sdk 工具.bin", "the fake thing")
    host.write(f"/opt/provision/files/.{hashlib.sha256(b'the real thing').hexdigest()}.part", "junk")
    assert site(FILES)().code == 0
    assert (host.read("/sdk"), host.run("ls -A /opt/provision/files").stdout) == ("the real thing", "sdk 工具.bin\n")


def test_a_file_too_big_for_the_disk_leaves_nothing(lab, site):
    host = lab.host(disk_size="8M")
    put(lab, b"\1" * (12 << 20))
    assert "no space" in site(FILES)().steps()["site/sdk"]["found"]
    assert host.run("ls -A /opt/provision/files").stdout == ""


def test_root_runs_nothing_from_where_others_can_write(lab, host, site):
    put(lab, b"one")
    host.run("install -d -o alice /data/hers")
    outcome = site(FILES, data_dir="/data/hers")()
    assert "/data/hers can be written" in outcome.steps()["site/early"]["found"]
    assert host.run("ls -A /data/hers").stdout == ""
    assert site(FILES, data_dir="/data")().code == 0
    assert host.exists("/data/provision/files/sdk 工具.bin")


def test_files_travel_while_earlier_steps_run(lab, host, site):
    put(lab, b"one")
    waits = "run: 'until ls /opt/provision/files/sdk*; do sleep 0.1; done; touch /early', timeout: 60"
    assert site(FILES.replace("run: touch /early", waits))().code == 0
