STEPS = """
    steps:
      - {id: gate, check: "test ! -e /broken"}
      - {id: work, run: date +%s%N >/span; date +%s%N >>/span, check: test -e /span}
"""


def statuses(outcome):
    return {name: host["status"] for name, host in outcome.json["hosts"].items()}


def test_one_canary_of_each_system_goes_first_and_a_bad_one_stops_the_rest(lab, site):
    hosts = [lab.host(system=system) for system in ("deb", "deb", "rpm", "rpm")]
    hosts[2].run("touch /broken")
    run = site(STEPS)
    outcome = run("apply", "--canary")
    assert statuses(outcome) == {"host1": "changed", "host2": "pending", "host3": "failed", "host4": "pending"}
    assert (outcome.code, outcome.host("host2")["error"]) == (1, "not tried: the canary host3 is not ready")
    hosts[2].run("rm /broken")
    assert statuses(run("apply", "--limit", "failed")) == dict.fromkeys(["host2", "host3", "host4"], "changed")
    nothing = run("apply", "--limit", "failed")
    assert (nothing.code, statuses(nothing)) == (0, {})


def test_batches_follow_each_other_until_too_many_fail(lab, site):
    hosts = [lab.host() for _ in range(5)]
    for host in hosts[1:3]:
        host.run("touch /broken")
    outcome = site(STEPS)("apply", "--batch", "2", "--max-failures", "2")
    assert list(statuses(outcome).values()) == ["changed", "failed", "failed", "changed", "pending"]
    assert int(hosts[0].read("/span").split()[1]) < int(hosts[3].read("/span").split()[0])
    assert outcome.stderr.count("site/gate failed\n") == 1
    assert "also on  host3" in outcome.stderr


def test_hosts_out_of_reach_for_one_reason_are_one_failure(lab, site):
    hosts = [lab.host() for _ in range(3)] + [lab.host(sshd_config=["DenyUsers ops"]) for _ in range(2)]
    for host in hosts[:3]:
        host.power_cut()
    outcome = site(STEPS)()
    assert (outcome.stderr.count("connection refused"), outcome.stderr.count("refused the login")) == (1, 1)
    assert "also on  host2, host3\n" in outcome.stderr and "also on  host5\n" in outcome.stderr
    assert outcome.host("host3")["dialled"] == f"127.0.0.1 port {hosts[2].port}"
    assert outcome.host("host3")["dialled"] in outcome.host("host3")["error"]


def test_hosts_that_act_together_share_a_batch(lab, site):
    for _ in range(2):
        lab.host()
    assert site(STEPS.replace("id: work,", "id: work, across: all,"))("apply", "--batch", "1").code == 0
