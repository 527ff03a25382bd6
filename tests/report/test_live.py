import io

from rich.console import Console

from provision.model.results import HostResult, HostStatus, Status, StepResult
from provision.report.live import LiveProgress

HOSTS = [f"node{number:03}" for number in range(200)]


def screen(monkeypatch, failed_steps):
    """The first hosts have failed at these steps, the next 32 are at work, and the rest wait."""
    monkeypatch.setenv("LINES", "24")
    monkeypatch.setenv("COLUMNS", "100")
    progress = LiveProgress(io.StringIO(), HOSTS)
    for host, step in zip(HOSTS, failed_steps, strict=False):
        progress.host_finished(HostResult(host, HostStatus.FAILED, (StepResult(step, Status.FAILED),)))
    for host in HOSTS[len(failed_steps) :][:32]:
        progress.doing(host, "site/driver", "running")
    console = Console(file=io.StringIO())
    console.print(progress._render())
    return [" ".join(line.split()) for line in console.file.getvalue().splitlines()]


def test_a_fleets_failures_share_a_row_and_the_work_stays_in_sight(monkeypatch):
    lines = screen(monkeypatch, ["site/fan"] * 99 + ["site/disk"])
    assert lines[0].startswith("! 99 hosts failed site/fan: node000, node001")
    assert lines[1] == "! 1 host failed site/disk: node099"
    assert [("site/driver" in line) for line in lines[2:-1]] == [True] * 19
    assert lines[-1] == "32 working, 68 waiting, 100 failed"


def test_failures_that_all_differ_leave_half_of_the_screen(monkeypatch):
    lines = screen(monkeypatch, [f"site/s{number}" for number in range(100)])
    assert (len(lines), sum("site/driver" in line for line in lines)) == (22, 10)
