"""From saved runs and today's inventory to each host's verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from provision.judge.acceptance import comparisons, standards
from provision.judge.acceptance.causes import explained
from provision.judge.acceptance.comparisons import Fleet
from provision.judge.acceptance.results import Dated, Results, gathered, of_one_run
from provision.model.acceptance import MACHINE, MEASUREMENTS, TOLERANCE, Acceptance, Finding, Outcome
from provision.model.host import Inventory
from provision.model.results import BAD, HostResult, RunResult, Status

_TOLERANCE_PERCENT = 10
_CPU_TOLERANCE_PERCENT = 30  # a CPU is shared with the rest of the machine
_WORST_FIRST = ("rejects", "incomplete", "note")


def judge_runs(
    runs: Iterable[tuple[str, RunResult]], inventory: Inventory, baseline: Sequence[HostResult] = ()
) -> dict[str, Acceptance]:
    """`runs` are newest first, each with when it started. A baseline takes the place of the earlier runs."""
    dated: dict[str, list[Dated]] = defaultdict(list)
    for started, run in runs:
        for host in run.hosts if run.command == "bench" else ():
            dated[host.name].append((started, host))
    histories = {name: [of_one_run(*each) for each in dated[name]] for name in inventory.hosts if name in dated}
    hosts = [gathered(history) for history in histories.values()]
    fleet, saved = Fleet(hosts), Fleet(of_one_run("", host) for host in baseline)
    verdicts = {}
    for results in hosts:
        started, latest = dated[results.name][0]
        limits = inventory.hosts[results.name].limits
        tolerance = limits.get(TOLERANCE, _CPU_TOLERANCE_PERCENT if results.on_cpu else _TOLERANCE_PERCENT) / 100
        findings = list(_unfinished(latest, results))
        if results.metrics(MACHINE):
            findings += _against_standards(results, limits)
            compared = [
                *comparisons.against_cards(results, tolerance),
                *comparisons.against_hosts(results, fleet, tolerance),
                *(
                    comparisons.against_baseline(results, saved, tolerance)
                    if baseline
                    else comparisons.against_earlier(results, histories[results.name], tolerance)
                ),
            ]
            findings = [explained(finding, results, hosts) for finding in (*findings, *compared)]
        findings.sort(key=lambda finding: _WORST_FIRST.index(finding.effect))
        verdicts[results.name] = Acceptance(_outcome(findings), tuple(findings), started, tuple(results.steps.values()))
    return verdicts


def _against_standards(host: Results, limits: Mapping[str, float]) -> Iterator[Finding]:
    yield from standards.against_limits(host, limits)
    # The operator knows the machine: an x8 slot may be as designed.
    built_in = (*standards.against_links(host), *standards.against_published(host), *standards.against_scaling(host))
    yield from (finding for finding in built_in if finding.metric not in limits)
    yield from standards.unsteady(host)


def _unfinished(latest: HostResult, host: Results) -> Iterator[Finding]:
    steps = {step.id: step for step in latest.steps} | dict(host.steps)
    bad = [step for step in steps.values() if step.status in BAD]
    for step in bad:
        faulty = step.status is Status.FAILED and "busy" not in step.metrics
        yield Finding(
            "rejects" if faulty else "incomplete",
            "measurement" if step.id in host.steps else "gate",
            step.id,
            f"{step.id} {'failed' if faulty else 'gave no result'}: {step.found}",
            hint=step.hint,
        )
    if latest.error and all(step.found != latest.error for step in bad):
        yield Finding("incomplete", "measurement", MACHINE, latest.error, hint=latest.hint)
    elif not bad and not any(host.metrics(f"bench/{name}") for name in MEASUREMENTS):
        reason = next((step.found for step in host.steps.values() if step.status is Status.SKIPPED), None)
        yield Finding("incomplete", "measurement", MACHINE, f"nothing was measured: {reason}")


def _outcome(findings: Sequence[Finding]) -> Outcome:
    effects = {finding.effect for finding in findings}
    if "rejects" in effects:
        return Outcome.REJECTED
    return Outcome.INCOMPLETE if "incomplete" in effects else Outcome.ACCEPTED
