"""Limits, the journal, and carrying on."""

import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing

import pytest

import swarmworld_env as sw
from swarmworld_env.errors import Halted, InputError
from swarmworld_env.evaluation import run_episode
from swarmworld_env.policies import LLMPolicy
from swarmworld_env.policies.loading import PolicySpec
from tests.llm.episodes import SMALL, digest, play, start
from tests.llm.loopback import completion, error, plan, wander

ALIGNED = {"phases": "aligned"}


def meeting(server, size):
    """No call is answered until `size` are in flight."""
    barrier = threading.Barrier(size, timeout=10)
    server.respond = lambda request: (barrier.wait(), wander(request))[1]


def test_due_agents_are_called_together_up_to_the_limit(server):
    meeting(server, 4)
    digest(server, ALIGNED | {"n_agents": 8}, concurrency=4)
    assert (server.most_in_flight, server.calls) == (4, 24)


def test_isolated_members_are_called_together_though_their_phases_differ(server):
    world = {"condition": "independent-search", "max_cycles": 15}
    one_by_one = digest(server, world)
    meeting(server, 4)
    summary = run_episode(
        sw.Config(**SMALL | world), 1, PolicySpec("llm", {"model": "stub", "base_url": server.url})
    )
    assert (summary["state_digest"], server.calls, server.most_in_flight) == (one_by_one, 24, 4)


def test_looking_ahead_asks_for_nothing_past_the_end(server):
    config = sw.Config(**SMALL | {"condition": "independent-search", "max_cycles": 7})
    run_episode(config, 1, PolicySpec("llm", {"model": "stub", "base_url": server.url}))
    assert server.calls == 6


@pytest.mark.parametrize("limit", [{"requests_per_minute": 600}, {"tokens_per_minute": 600 * 10_000}])
def test_a_rate_limit_spaces_the_calls(server, limit):
    with LLMPolicy("stub", base_url=server.url, **limit) as policy:
        observations = start(**ALIGNED)[1]
        began = time.monotonic()
        policy.act(observations)
    assert max(server.spans)[0] - began >= 0.3


def test_a_spent_budget_halts_and_a_larger_one_ends_with_the_same_digest(server, tmp_path):
    whole, journal = digest(server, ALIGNED), tmp_path / "journal"
    for _ in range(2):  # what the journal holds counts, so a second attempt spends nothing
        with pytest.raises(Halted, match=r"max_calls = 6; raise that limit.*carries on"):
            digest(server, ALIGNED, journal=journal, max_calls=6)
        assert server.calls == 12 + 6
    assert digest(server, ALIGNED, journal=journal, max_calls=12) == whole
    assert server.calls == 12 + 12


@pytest.mark.parametrize(
    "limit", [{"max_total_tokens": 45_000}, {"max_cost": 0.045, "input_price": 1, "output_price": 1}]
)
def test_calls_in_flight_cannot_pass_a_limit_together(server, limit):
    server.latency = 0.02
    server.respond = lambda _: completion(plan(), usage={"prompt_tokens": 6000, "completion_tokens": 4000})
    with pytest.raises(Halted, match=next(iter(limit))):
        digest(server, ALIGNED | {"n_agents": 12}, **limit)
    assert server.calls in (3, 4)  # of 10,000 tokens each


def test_a_limit_that_calls_only_might_pass_makes_them_wait(server):
    digest(server, ALIGNED, max_total_tokens=60_000)
    assert server.calls == 12


def test_a_call_that_timed_out_counts_against_the_limits_of_every_attempt(server, tmp_path, caplog):
    server.respond = lambda _: time.sleep(0.5) or plan()
    options = {"journal": tmp_path / "journal.sqlite", "max_calls": 2}
    for timeout in (0.1, 60):
        with pytest.raises(Halted, match="max_calls = 2"):
            digest(server, timeout=timeout, **options)
    server.respond = wander
    digest(server, **options | {"max_calls": 2 + 12})
    assert server.calls == 2 + 12
    assert "asked anew" not in caplog.text


def test_isolated_members_divide_a_limit(server):
    def respond(request):
        greedy = "You are agent_1" in request.user
        return completion(plan(), usage={"prompt_tokens": 30_000 if greedy else 3000, "completion_tokens": 1})

    server.respond = respond
    with pytest.raises(Halted, match=r"agent_1's share \(1 of 4\) of max_total_tokens"):
        digest(server, {"condition": "independent-search"}, max_total_tokens=160_000)
    assert Counter("You are agent_1" in request.user for request in server.requests)[True] == 1
    digest(server, max_total_tokens=160_000)  # a society shares it


def test_a_fatal_error_keeps_the_answers_that_were_in_flight(server, tmp_path):
    whole = digest(server, ALIGNED)
    barrier = threading.Barrier(4, timeout=10)

    def respond(request):
        barrier.wait()
        return error(402) if "You are agent_0" in request.user else wander(request)

    server.respond = respond
    with pytest.raises(Halted):
        digest(server, ALIGNED, journal=tmp_path / "journal")
    server.respond = wander
    assert digest(server, ALIGNED, journal=tmp_path / "journal") == whole
    assert server.calls == 12 + 12 + 1


def test_mostly_failed_decisions_stop_the_run_with_examples(server):
    server.respond = lambda _: "As an AI, I think \x1b[31m"
    with pytest.raises(Halted, match="20 of the latest 20 decisions failed") as halt:
        digest(server, {"max_cycles": 200})
    assert server.calls == 20
    assert str(halt.value).count(r'It began "As an AI, I think \u001b[31m"') == 3
    digest(server, {"max_cycles": 30}, max_failed_share=1)


def test_another_model_or_trial_is_not_answered_from_the_journal(server, tmp_path, caplog):
    for options in ({}, {}, {"trial": 1}, {"cell": "b"}, {"temperature": 1}):
        digest(server, {"max_cycles": 1}, journal=tmp_path / "journal", **options)
    assert server.calls == 4
    assert caplog.text.count("an answer to another prompt") == 1


def test_without_a_journal_file_each_episode_is_asked_anew(server):
    with LLMPolicy("stub", base_url=server.url) as policy:
        play(policy), play(policy)
    assert (server.calls, policy.usage()["calls"]) == (24, 12)


def test_a_journal_has_one_owner_at_a_time(server, tmp_path):
    for _ in range(2):
        with (
            LLMPolicy("stub", base_url=server.url, journal=tmp_path / "journal"),
            pytest.raises(InputError, match="in use"),
        ):
            digest(server, journal=tmp_path / "journal")


def test_a_file_that_is_no_journal_of_ours_is_left_as_it_was(server, tmp_path):
    (tmp_path / "notes").write_text("my notes, which I would like to keep\n" * 9)
    for name, script in (("later", "PRAGMA user_version = 99"), ("other", "CREATE TABLE mine (x)")):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.executescript(script)
    for name, message in (("notes", "cannot be opened"), ("later", "upgrade"), ("other", "not a journal")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            digest(server, journal=tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
