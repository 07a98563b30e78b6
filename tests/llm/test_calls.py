"""What is sent, and what each kind of reply does."""

import asyncio
import logging
import subprocess
import sys
import time
import traceback

import pytest

from swarmworld_env.errors import Halted, InputError
from swarmworld_env.policies import LLMPolicy
from swarmworld_env.policies.llm import coordinator
from tests.llm.episodes import decide, digest, play, start
from tests.llm.loopback import HANG_UP, Loopback, Reply, completion, error, plan, wander

KEY = "sk-test-0123456789abcdef"
USAGE = {"prompt_tokens": 4000, "completion_tokens": 100}


@pytest.fixture(autouse=True)
def brief_backoff(monkeypatch):
    monkeypatch.setattr(coordinator, "FIRST_BACKOFF", 0.002)


def test_a_decision_records_what_was_really_sent_and_said(server):
    decision = decide(server, temperature=0.7, extra_body={"top_k": 5})
    (request,) = server.requests
    sent = {key: value for key, value in request.body.items() if key not in ("messages", "response_format")}
    assert request.path == "/v1/chat/completions"
    assert request.body["response_format"]["json_schema"]["strict"] is True
    assert decision.metadata["parameters"] == sent
    assert sent == {"model": "stub", "max_tokens": 4096, "temperature": 0.7, "top_k": 5}
    assert decision.metadata["raw_output"] == wander(request)
    assert decision.metadata["usage"]["input_tokens"] == len(request.system + request.user) // 4
    assert [action.verb for action in decision.plan.plan] == ["move", "move", "move", "harvest"]


def test_a_recent_openai_model_gets_its_own_parameters_and_a_cache_mark(server):
    decide(server, model="gpt-5.6-luna")
    body = server.requests[0].body
    assert body.keys() - {"messages", "response_format"} == {
        "model",
        "max_completion_tokens",
        "prompt_cache_options",
    }
    assert body["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}


@pytest.mark.parametrize(
    "failure",
    [
        *map(error, (408, 409, 429, 500, 503)),
        HANG_UP,
        Reply(200, {}),
        Reply(200, {"choices": []}),
        Reply(200, ""),
        Reply(200, "<html>Bad gateway</html>"),
        completion('{"plan": [', "abort"),
    ],
)
def test_a_passing_failure_is_retried(server, failure):
    server.respond = lambda request: failure if request.number < 2 else plan({"verb": "wait"})
    decision = decide(server)
    assert (decision.failure, decision.metadata["usage"]["calls"], server.calls) == (None, 1, 3)


def test_content_in_parts_is_an_answer_and_is_paid_for_once(server):
    text = plan({"verb": "wait"})
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Let me see."}]}]
    parts += [{"type": "text", "text": half} for half in (text[:20], text[20:])]
    server.respond = lambda _: completion(parts, usage=USAGE)
    decision = decide(server, patience=0.1)
    assert (decision.failure, decision.metadata["raw_output"], server.calls) == (None, text, 1)


def test_a_timeout_is_retried(server):
    server.respond = lambda request: time.sleep(0 if request.number else 1) or plan()
    assert decide(server, timeout=0.3).failure is None
    assert server.calls >= 2


def test_retry_after_is_honoured(server):
    server.respond = lambda request: (
        plan() if request.number else error(429, headers=[("Retry-After", "0.2")])
    )
    decide(server)
    assert server.spans[1][0] - server.spans[0][1] >= 0.2


@pytest.mark.parametrize(
    ("failure", "mend"),
    [
        (error(401), "wants a key .* OPENAI_API_KEY"),
        (error(403), "403"),
        (error(404), "model's name"),
        (error(400, "Invalid schema for response_format"), "strict JSON schemas"),
        (error(400, "request exceeds the available context size"), "longer context"),
        (error(400, "Unsupported value: 'temperature'"), "leave temperature out"),
        (error(429, type="insufficient_quota"), "no credit"),
        (error(429, code="billing_hard_limit_reached"), "no credit"),
        (error(429, code="credit_balance_exhausted"), "no credit"),
        (error(429, code="project_spend_limit_exceeded"), "no credit"),
    ],
)
def test_a_fatal_failure_halts_without_a_retry(server, failure, mend):
    server.respond = lambda _: failure
    with pytest.raises(Halted, match=mend):
        decide(server)
    assert server.calls == 1


def test_an_outage_halts_when_patience_ends_and_act_then_asks_only_for_what_was_lost(server):
    server.respond = lambda request: error(500) if "You are agent_2" in request.user else wander(request)
    _, observations = start(phases="aligned")
    with LLMPolicy("stub", base_url=server.url, patience=0.5) as policy:
        with pytest.raises(Halted, match="still failing"):
            policy.act(observations)
        server.respond, before = wander, server.calls
        decisions = policy.act(observations)
        assert (server.calls - before, len(decisions), policy.usage()["calls"]) == (1, 4, 4)


def test_an_address_that_never_answered_is_soon_given_up(server, monkeypatch):
    monkeypatch.setattr(coordinator, "FIRST_CONTACT", 0.05)
    server.respond = lambda _: HANG_UP
    with pytest.raises(Halted, match="connection failed"):
        decide(server)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(None, refusal="I will not."), "refused"),
        (completion(plan(), "length"), "cut off"),
        (completion(""), "empty"),
        (completion("Sure! Here is my plan"), "not valid JSON"),
        (completion('"a string"'), "invalid plan"),
        (completion("half \ud800 a pair"), "not valid JSON"),
        (completion(plan({"verb": "harvest", "amount": 99})), "amount"),
        (completion(plan({"verb": "fly"})), "fly"),
    ],
)
def test_bad_output_is_a_failed_decision_and_the_agent_is_told(server, reply, cause):
    server.respond = lambda request: reply if request.number == 0 else plan()
    with LLMPolicy("stub", base_url=server.url) as policy:
        env = play(policy, n_agents=1)
    assert server.calls == 3
    assert env.summary().counts["failed_decisions"] == policy.usage()["failed_decisions"] == 1
    assert policy.usage()["failed_share"] == pytest.approx(1 / 3)
    assert cause in server.requests[1].user.splitlines()[2]


def test_cost_follows_the_prices_of_cached_and_written_tokens(server):
    details = {"prompt_tokens_details": {"cached_tokens": 3000, "cache_write_tokens": 400}}
    server.respond = lambda _: completion(plan(), usage=USAGE | details)
    prices = {"input_price": 2, "output_price": 10, "cached_price": 0.2, "cache_write_price": 2.5}
    with LLMPolicy("stub", base_url=server.url, **prices) as policy:
        policy.act(start()[1])
    assert policy.usage()["cost"] == pytest.approx((600 * 2 + 3000 * 0.2 + 400 * 2.5 + 100 * 10) / 1e6)


def test_a_call_without_usage_is_estimated_and_marked(server):
    server.respond = lambda _: completion(plan())
    usage = decide(server).metadata["usage"]
    assert usage["unmetered_calls"] == 1
    assert usage["input_tokens"] > 2000


def test_a_silently_shortened_prompt_is_warned_of(server, caplog):
    server.respond = lambda _: completion(plan(), usage=USAGE | {"prompt_tokens": 1024})
    decide(server)
    assert "is its context long enough" in caplog.text


@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_reaches_the_server_and_nowhere_else(server, status, monkeypatch, caplog, tmp_path):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG, "swarmworld_env")
    server.respond = lambda request: error(status, f"bad key {KEY}") if request.number else plan(goal=KEY)
    with pytest.raises(Halted) as halt:
        digest(server, api_key_env="MY_KEY", patience=0.05, journal=tmp_path / "journal")
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"[key]" in stored
    assert KEY not in "".join(traceback.format_exception(halt.value)) + caplog.text + repr(stored)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"api_key_env": "UNSET_KEY"}, "UNSET_KEY is not set"),
        ({"api_key_env": KEY}, "not the key"),
        ({"api_key": KEY}, "api_key"),
        ({"base_url": "127.0.0.1:8000"}, "whole address"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "no login"),
        ({"max_cost": 5}, "input_price and output_price"),
        ({"concurency": 5}, 'did you mean "concurrency"'),
        ({"extra_body": {"max_tokens": 10**6}}, "cannot set max_tokens"),
        ({"prompt": "absent.md"}, "absent.md"),
        ({"retrieval": "nothing"}, "module:name"),
    ],
)
def test_a_bad_option_is_refused_without_repeating_a_key(server, options, message):
    with pytest.raises(InputError, match=message) as refusal:
        LLMPolicy("stub", **{"base_url": server.url} | options)
    assert KEY not in str(refusal.value)


def test_act_works_inside_a_running_event_loop(server):
    async def notebook_cell():
        return decide(server)

    assert asyncio.run(notebook_cell()).failure is None


def test_the_order_of_arrival_changes_nothing():
    def delayed(delays):
        def respond(request):
            time.sleep(delays[int(request.user.partition("You are agent_")[2][0])])
            return wander(request)

        with Loopback(respond) as server:
            return digest(server, {"phases": "aligned"})

    assert delayed([0, 0.02, 0.04, 0.06]) == delayed([0.06, 0.04, 0.02, 0])


def test_the_sdk_is_imported_only_when_the_policy_is_made():
    code = "import sys, swarmworld_env.cli, swarmworld_env.evaluation; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
