"""Run records: one folder a run, with its result and its logs."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from datetime import datetime, timezone
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from provision.model.errors import ProvisionError
from provision.model.folders import state_folder
from provision.model.readings import Diagnosis
from provision.model.results import HostResult, HostStatus, RunResult, Status, StepResult

FORMAT = 1
# Monitoring runs these every few minutes. Records of runs that change hosts are never removed.
_PRUNED = ("plan", "verify")
_KEPT = 200
_T = TypeVar("_T", HostResult, StepResult)


@dataclass(frozen=True)
class RunRecord:
    started: str
    inventory: Path
    result: RunResult


@cache
def _file_name(text: str) -> str:
    return "".join(c if c.isalnum() or c in "-_" else quote(c, safe="") for c in text)


class RunFolder:
    def __init__(self, command: str, inventory: Path) -> None:
        started = datetime.now(timezone.utc)
        self._started = started.isoformat(timespec="seconds")
        self._inventory = inventory.resolve()
        self._command = command
        self.path = state_folder() / "runs" / f"{started:%Y%m%dT%H%M%S.%f}-{os.getpid()}-{command}"
        # Logs can hold whatever a host printed, so they are the operator's alone.
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def log_path(self, host: str, step: str) -> Path:
        return self.path.joinpath(*_log_name(host, step))

    def save(self, result: RunResult) -> None:
        record = {"format": FORMAT, "started": self._started, "inventory": str(self._inventory), "result": result}
        draft = self.path / "run.json.part"
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps(record, default=_as_json))
            scope = {"format": FORMAT, "inventory": str(self._inventory), "hosts": [host.name for host in result.hosts]}
            (self.path / "scope.json").write_text(json.dumps(scope))
            draft.replace(self.path / "run.json")
        except OSError as error:
            raise ProvisionError(f"the run's record could not be saved in {self.path}: {error.strerror}") from error
        if self._command in _PRUNED:
            alike = sorted(self.path.parent.glob(f"*-{self._command}"), reverse=True)
            if old := set(alike[_KEPT:]):
                # Were a host's last verify to go, an older run that passed would speak for it.
                for folder in old - set(_latest_for_a_host(alike)):
                    shutil.rmtree(folder, ignore_errors=True)


def _latest_for_a_host(folders: list[Path]) -> Iterator[Path]:
    """Of runs that are newest first, those with a host that no newer one has. A fleet's record is too big to open."""
    seen: set[tuple[str, str]] = set()
    for folder in folders:
        try:
            scope = json.loads((folder / "scope.json").read_text())
        except (OSError, ValueError):
            if (folder / "run.json").exists():
                yield folder
            continue
        hosts = {(scope["inventory"], host) for host in scope["hosts"]}
        if not hosts <= seen:
            yield folder
        seen |= hosts


def _as_json(value: Any) -> Any:
    return vars(value) if isinstance(value, RunResult | HostResult | StepResult) else asdict(value)


def _log_name(host: str, step: str) -> list[str]:
    folder = _file_name(host).replace(".", "%2E", host.startswith("."))
    return ["logs", folder, *map(_file_name, f"{step}.log".split("/"))]


def _folders() -> list[Path]:
    return sorted((state_folder() / "runs").glob("*"), reverse=True)


def recorded_runs() -> Iterator[RunRecord]:
    """Newest first."""
    for folder in _folders():
        if record := _read(folder):
            yield record


def telling_runs() -> Iterator[RunRecord]:
    """Newest first, without plans, commands run by `exec`, and verifies that newer ones have replaced."""
    folders = [folder for folder in _folders() if not folder.name.endswith(("-plan", "-exec"))]
    verifies = [folder for folder in folders if folder.name.endswith("-verify")]
    replaced = set(verifies) - set(_latest_for_a_host(verifies))
    for folder in folders:
        if folder in replaced or not (folder / "run.json").exists():
            continue
        if not (record := _read(folder)):
            raise ProvisionError(
                f"the record {folder / 'run.json'} cannot be read, and may hold a failure",
                "Delete its folder, and verify the hosts again.",
            )
        yield record


def saved_logs(host: str) -> Iterator[tuple[dict[str, Path], HostResult | None]]:
    """Each run's logs for the host by step, newest first. A run that has not ended has logs but no result."""
    for folder in _folders():
        home = folder.joinpath(*_log_name(host, "step")).parent
        paths = sorted(home.glob("*/*.log"), key=lambda path: path.stat().st_mtime_ns)
        record = _read(folder)
        result = next((each for each in record.result.hosts if each.name == host), None) if record else None
        if paths or result:
            yield {unquote(f"{path.parent.name}/{path.stem}"): path for path in paths}, result


def _read(folder: Path) -> RunRecord | None:
    try:
        record = json.loads((folder / "run.json").read_text())
    except (OSError, ValueError):
        return None
    if record.get("format") != FORMAT:
        raise ProvisionError(
            f"{folder} has format {record.get('format')}", "Use the newer release of provision that wrote it."
        )
    result = record["result"]
    hosts = tuple(map(_host, result["hosts"]))
    return RunRecord(record["started"], Path(record["inventory"]), RunResult(**{**result, "hosts": hosts}))


def _host(saved: dict[str, Any]) -> HostResult:
    return _restored(HostResult, saved, status=HostStatus(saved["status"]), steps=tuple(map(_step, saved["steps"])))


def _step(saved: dict[str, Any]) -> StepResult:
    diagnoses = tuple(Diagnosis(**each) for each in saved["diagnoses"])
    return _restored(StepResult, saved, status=Status(saved["status"]), diagnoses=diagnoses)


def _restored(kind: type[_T], saved: dict[str, Any], **converted: Any) -> _T:
    known = {field.name for field in fields(kind)}
    plain: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in saved.items() if key in known
    }
    return kind(**plain | converted)
