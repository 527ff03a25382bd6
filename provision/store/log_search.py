"""Finding the log that an operator means."""

from pathlib import Path

from provision.model.errors import InputError, Problem, did_you_mean
from provision.model.results import BAD
from provision.model.steps import names_step
from provision.store.runs import recorded_runs, saved_logs


def find_logs(host: str, step: str | None) -> dict[str, Path]:
    """By step id. A later run that had nothing to say does not hide the log of the action."""
    quiet: dict[str, Path] = {}
    known: set[str] = set()
    for logs, result in saved_logs(host):
        known.update(logs, (each.id for each in result.steps) if result else ())
        meant = {step_id: path for step_id, path in logs.items() if step is None or names_step(step, step_id)}
        steps = [each for each in result.steps if each.id in meant] if result else []
        failed = [each for each in steps if each.status in BAD and step is None]
        telling = failed or [each for each in steps if each.has_action_log or each.tail]
        if eventful := {each.id: meant[each.id] for each in telling} if result else meant:
            return eventful
        quiet = quiet or meant
    if quiet or (known and (step is None or any(names_step(step, step_id) for step_id in known))):
        return quiet
    if known and step:
        names = [*known, *(step_id.partition("/")[2] for step_id in known)]
        raise InputError(Problem("", f"no run on `{host}` had a step `{step}`{did_you_mean(step, names)}"))
    hosts = {each.name for record in recorded_runs() for each in record.result.hosts} - {host}
    raise InputError(Problem("", f"no run has reached a step on `{host}`{did_you_mean(host, hosts)}"))
