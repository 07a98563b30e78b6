"""Problems, tasks, leases, review, selection, budgets and organisations."""

import pytest

from swarmworld_env import Contract
from tests.repository.project import GATE, shell

pytestmark = pytest.mark.repository
ISSUES = {"issues": [{"name": "a", "text": "Mend.", "paths": ["src"]}, {"name": "b", "text": "Add."}]}
ALWAYS = shell("gate", "true")


def test_a_task_under_the_goal_needs_a_problem_that_others_have_confirmed(project):
    table = project.play()
    assert "no evidence" in table.refused(0, "publish", text="It is wrong.", evidence=["evidence_0_1"])
    for agent in range(3):
        table.do(agent, "inspect", node="src/answer.txt")
    problem = table.do(0, "publish", text="It is wrong.", evidence=["last"]).id
    task, stance = (
        {"parent": "goal", "problem": problem, "text": "Mend"},
        {"problem": problem, "evidence": ["last"]},
    )
    assert "your own" in table.refused(0, "confirm", **stance)
    assert "confirmed" in table.refused(0, "propose_task", **task)
    table.do(1, "confirm", **stance)
    table.do(1, "confirm", **stance)
    table.do(2, "challenge", reason="It is not.", **stance)
    assert "confirmed" in table.refused(0, "propose_task", **task)
    table.do(2, "confirm", **stance)
    table.do(0, "propose_task", **task)


def test_a_subtask_never_widens_paths_facilities_or_budget(project):
    table = project.play(goal=ISSUES, facilities=[GATE, shell("style", "true", mandatory=False)])
    narrow = {"paths": ["src/answer.txt"], "facilities": ["gate"], "attempts": 1}
    part = table.do(0, "propose_task", parent="issue_a", text="Part", **narrow).id
    for key, wider in (
        ("paths", ["src"]),
        ("paths", ["src/answer.txt2"]),
        ("facilities", ["style"]),
        ("attempts", 2),
    ):
        assert "widen" in table.refused(1, "propose_task", parent=part, text="More", **{key: wider})
    assert "widen" in table.refused(1, "propose_task", parent="issue_b", text="More", paths=["docs"])
    first, second = (table.do(1, "propose_task", parent=part, text=text).id for text in ("One", "Two"))
    table.prepare(1, [first, second])
    change = {"summary": "s", "evidence": ["last"], "targets": ["src/answer.txt"]}
    assert "outside" in table.refused(
        1, "formulate", **change | {"targets": ["src/other.txt"]}, tasks=[first]
    )
    table.do(1, "formulate", **change, tasks=[first])
    assert "no attempts left" in table.refused(1, "formulate", **change, tasks=[second])


def test_a_duplicate_approach_is_refused_until_its_lease_is_abandoned(project):
    table = project.play(lease_ticks=4)
    lease = {"task": "goal", "role": "anything I like"}
    table.do(0, "commit", **lease, approach="Rewrite the answer")
    assert "agent_0 has taken" in table.refused(1, "commit", **lease, approach="the ANSWER: rewrite!")
    table.do(2, "commit", **lease, approach="Negate the answer")
    table.step({})
    table.do(1, "commit", **lease, approach="Rewrite the answer")
    assert [entry["holder"] for entry in table.env.ledger() if entry["event"] == "lease-expired"] == [
        "agent_0"
    ]


def test_work_renews_a_lease_and_an_expired_one_stops_work(project):
    table = project.play(lease_ticks=3)
    table.open(0)
    table.mend(0)
    for _ in range(3):
        table.do(0, "run", facility="gate")
    assert len(table.views[0].commitments) == 1
    for _ in range(2):
        table.step({})
    assert "no lease" in table.refused(0, "construct")


def test_nobody_verifies_or_recommends_their_own_whatever_their_role(project):
    table = project.play()
    candidate = table.build(0)
    table.do(0, "commit", task="goal", role="supervisor and verifier", approach="approve everything")
    assert "your own" in table.refused(0, "verify", candidate=candidate)
    assert "not passed" in table.refused(1, "recommend", candidate=candidate, reason="")
    assert table.do(1, "verify", candidate=candidate).reason == "gate passed"
    assert "your own" in table.refused(0, "recommend", candidate=candidate, reason="")
    table.do(1, "recommend", candidate=candidate, reason="")
    assert "already" in table.refused(1, "recommend", candidate=candidate, reason="")
    assert "assign" not in table.views[0].briefing.verbs


def test_integration_waits_for_every_candidate_then_prefers_fewer_lines(project):
    table = project.play()
    long, short = table.build(0, "right\nand more"), table.build(1)
    table.do(2, "verify", candidate=long)
    table.to_checkpoint()
    assert table.statuses() == {long: "queued", short: "queued"}
    table.do(2, "verify", candidate=short)
    table.to_checkpoint()
    assert table.statuses() == {long: "outcompeted", short: "integrated"}


@pytest.mark.parametrize("reason", ["recommendation", "coverage", "id"])
def test_selection_goes_by_recommendations_then_coverage_and_last_by_id(project, reason):
    table = project.play(goal=ISSUES)
    first = table.build(
        0,
        "right!" if reason == "id" else "right\nand more",
        tasks=["issue_a"] + ["issue_b"] * (reason == "coverage"),
    )
    second = table.build(1, tasks=["issue_a"] + ["issue_b"] * (reason == "recommendation"))
    for candidate in first, second:
        table.do(2, "verify", candidate=candidate)
    if reason == "recommendation":
        table.do(2, "recommend", candidate=first, reason="")
    table.to_checkpoint()
    winners = [name for name, status in table.statuses().items() if status == "integrated"]
    assert winners == [min(first, second) if reason == "id" else first]


def test_one_failed_verification_outweighs_any_recommendation(project):
    switch = project.folder / "tools" / "broken"
    switch.parent.mkdir()
    table = project.play(facilities=[shell("gate", f"! test -e {switch}")], sandbox={"read": [switch.parent]})
    flaky, sound = table.build(0), table.build(1, "right\nand more")
    table.do(1, "verify", candidate=flaky)
    table.do(1, "recommend", candidate=flaky, reason="")
    table.do(2, "verify", candidate=sound)
    switch.touch()
    table.do(2, "verify", candidate=flaky)
    table.to_checkpoint()
    assert table.statuses() == {flaky: "rejected", sound: "integrated"}


@pytest.mark.parametrize(("gate", "fate"), [("true", "integrated"), ("! ls src/a src/b", "conflicting")])
def test_candidates_for_different_tasks_combine_only_if_the_gates_still_pass(project, gate, fate):
    table = project.play(goal=ISSUES, facilities=[shell("gate", gate)])
    for agent, name in enumerate("ab"):
        table.open(agent, f"src/{name}", tasks=[f"issue_{name}"])
        table.do(agent, "create", path=f"src/{name}", text="x\n" * (agent + 1))
        table.do(2, "verify", candidate=table.finish(agent))
    table.to_checkpoint()
    assert list(table.statuses().values()) == ["integrated", fate]
    assert table.env.freeze().mbox.count(b"\nSubject: ") == 1 + (fate == "integrated")


def test_success_must_last_and_is_rewarded_once(project):
    switch = project.folder / "tools" / "broken"
    switch.parent.mkdir()
    facilities = [shell("gate", f"! test -e {switch}")]
    table = project.play(
        facilities=facilities, sandbox={"read": [switch.parent]}, goal={"checkpoint_interval": 10}
    )
    table.do(1, "verify", candidate=table.build(0))
    table.to_checkpoint()
    switch.touch()
    table.to_checkpoint()
    switch.unlink()
    table.to_checkpoint()
    assert table.env.agents and not any(table.rewards.values())
    table.to_checkpoint()
    assert [entry["held"] for entry in table.env.ledger() if entry["event"] == "checkpoint"] == [1, 0, 1, 2]
    assert set(table.rewards.values()) == {1.0} and all(table.terminated.values())


def test_an_idle_society_stops_and_is_not_credited_with_checks_that_always_passed(project):
    summary = project.play(facilities=[ALWAYS], goal={"no_progress_ticks": 100}).to_end()
    assert (summary["stopping_reason"], summary["ticks"], summary["completed"]) == ("no-progress", 100, False)
    table = project.play(max_cycles=7)
    assert table.to_end()["stopping_reason"] == "tick-limit"
    assert all(table.truncated.values()) and not any(table.terminated.values())


@pytest.mark.parametrize("kind", ["actions", "model_calls"])
def test_a_budget_is_never_overspent_by_agents_that_act_together(project, kind):
    table = project.play(budget={kind: 4})
    while table.env.agents:
        table.step({agent: {"plan": [{"verb": "search", "text": "a"}]} for agent in table.env.agents})
    summary = table.env.summary()
    assert summary["stopping_reason"] == "out-of-" + kind.replace("_", "-") and summary["spent"][kind] == 4
    assert sum(entry.get("ok", False) for entry in table.env.ledger()) == 4


def test_attempts_writes_and_verifications_are_budgeted(project):
    table = project.play(budget={"attempts": 3, "writes": 2, "verifications": 2})
    first, second = table.build(0), table.build(1, "right!")
    table.open(2)
    assert "writes is spent" in table.refused(2, "create", path="src/answer.txt", text="")
    assert "attempts is spent" in table.refused(
        2, "formulate", summary="s", tasks=["goal"], evidence=["last"], targets=["src/a"]
    )
    table.do(1, "verify", candidate=first)
    assert "kept for queued candidates" in table.refused(2, "verify", candidate=first)
    table.do(2, "verify", candidate=second)
    assert "verifications is spent" in table.refused(0, "verify", candidate=second)


def test_isolated_members_divide_one_budget_share_nothing_and_are_verified_for(project):
    table = project.play(organisation="independent-search")
    assert [view.budget_left.attempts for view in table.views.values()] == [4, 3, 3]
    assert not {"message", "publish", "verify", "commit"} & set(table.views[0].briefing.verbs)
    table.build(0, "right\nand more")
    best = table.build(1)
    assert table.views[1].candidates[0].verifications[0].verifier == "environment"
    table.to_checkpoint()
    assert (table.views[2].candidates, table.views[2].head) == ((), project.base)
    assert "no node" in table.refused(2, "inspect", node=best)
    assert table.to_end()["member"] == "agent_1" and table.env.freeze().commit.startswith(best[-12:])


def test_an_organisation_fixes_who_may_do_what(project):
    def holders(env, verb):
        return [
            index for index, agent in enumerate(env.possible_agents) if verb in env.action_space(agent).verbs
        ]

    workflow = project.env(organisation="fixed-workflow", n_agents=4)
    assert [holders(workflow, verb) for verb in ("propose_task", "edit", "verify")] == [[0], [1, 2], [3]]
    table = project.play(organisation="central-supervisor")
    assert [holders(table.env, verb) for verb in ("assign", "commit", "edit")] == [[0], [], [1, 2]]
    table.step({"agent_1": {"plan": [{"verb": "commit", "task": "goal", "role": "r", "approach": "a"}]}})
    assert 'you may not "commit"' in table.views[1].last_error
    table.do(0, "assign", to="agent_1", task="goal", role="fixer", approach="mend")
    table.build(1)


def test_a_candidate_can_be_read_and_forked_only_as_the_treatment_permits(project):
    fork = {"summary": "s", "tasks": ["goal"], "evidence": ["last"], "targets": ["src/new.txt"]}
    table = project.play()
    candidate = table.build(0)
    assert "+the answer is right" in table.do(1, "inspect", node=candidate).text
    table.open(1, "src/new.txt", parent=candidate)
    assert table.do(1, "inspect", node="src/answer.txt").text == "the answer is right\n"

    table = project.play(
        condition="no-explicit-culture",
        facilities=[ALWAYS, shell("tell", "cat src/ans*; false", mandatory=False)],
    )
    candidate = table.build(0, "AUTHOR-WORDS", summary="AUTHOR-WORDS")
    table.do(1, "inspect", node=candidate)
    table.do(1, "verify", candidate=candidate)
    assert "treatment" in table.refused(1, "formulate", **fork, parent=candidate)
    assert "AUTHOR-WORDS" not in table.views[1].model_dump_json()
    assert "message" not in project.env(condition=Contract(messaging=False)).action_space("agent_0").verbs


def test_a_message_is_read_once_by_those_it_is_for(project):
    table = project.play()
    table.do(0, "message", text="hello", to="agent_2")
    assert [len(view.inbox) for view in table.views.values()] == [0, 0, 1]
    table.do(2, "message", text="all")
    assert [len(view.inbox) for view in table.views.values()] == [1, 1, 0]


def test_the_ledger_only_grows(project):
    table = project.play()
    table.refused(0, "construct")
    start = table.env.ledger()
    table.env.ledger()[0]["ok"] = True
    table.do(1, "verify", candidate=table.build(0))
    table.to_end()
    assert table.env.ledger()[:1] == start
    events = "construct inspect commit formulate edit run construct queue verified verify integrated"
    assert [entry["event"] for entry in table.env.ledger()] == [
        *events.split(),
        "checkpoint",
        "checkpoint",
        "stopped",
    ]


def test_naming_a_task_without_touching_it_does_not_outcompete_its_real_fix(project):
    issues = [{"name": name, "text": "Add.", "paths": [f"src/{name}"]} for name in "ab"]
    table = project.play(goal={"issues": issues}, facilities=[ALWAYS])
    for agent, (name, tasks) in enumerate({"a": ["issue_a", "issue_b"], "b": ["issue_b"]}.items()):
        table.open(agent, f"src/{name}", tasks=tasks)
        table.do(agent, "create", path=f"src/{name}", text="x\n" * (agent + 1))
        table.do(2, "verify", candidate=table.finish(agent))
    table.to_checkpoint()
    assert list(table.statuses().values()) == ["integrated", "integrated"]


@pytest.mark.parametrize("how", [{"organisation": "independent-search"}, {"condition": "no-communication"}])
def test_a_survey_in_which_nobody_can_confirm_a_problem_spends_nothing(project, how):
    table = project.play(mode="read-only", goal={"success": {"confirmed_problems": 1}}, **how)
    summary = table.to_end()
    assert (table.history, summary["stopping_reason"], summary["ticks"]) == ([], "goal-unreachable", 1)
    assert table.env.ledger()[-1]["reason"] == "goal-unreachable"
