"""Opt-in: SWARMWORLD_TEST_BASE_URL=http://127.0.0.1:8080/v1 pytest -m real_model

SWARMWORLD_TEST_MODEL names the model, and SWARMWORLD_TEST_OPTIONS holds any further options as JSON.
It tests the plumbing, not the play.
"""

import json
import os

import jsonschema
import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import run_episode
from swarmworld_env.policies import LLMPolicy
from swarmworld_env.policies.llm.lattice import LatticeDialogue
from swarmworld_env.policies.loading import PolicySpec

URL = os.environ.get("SWARMWORLD_TEST_BASE_URL")
pytestmark = [
    pytest.mark.real_model,
    pytest.mark.skipif(not URL, reason="SWARMWORLD_TEST_BASE_URL is not set"),
]


def test_a_real_server_keeps_to_the_schema_and_its_episode_replays_from_the_journal(tmp_path):
    config = sw.Config(n_agents=1, max_cycles=20, macroturn=10, plan_limit=3)
    options = {
        "model": os.environ.get("SWARMWORLD_TEST_MODEL", "local"),
        "base_url": URL,
        "journal": tmp_path / "journal.sqlite",
        "context_chars": 2000,
        "max_output_tokens": 1000,
        "timeout": 900,
        "patience": 30,
        **json.loads(os.environ.get("SWARMWORLD_TEST_OPTIONS", "{}")),
    }
    summary = run_episode(config, 1, PolicySpec("llm", options), tmp_path / "run")
    assert summary["usage"]["calls"] == 2
    assert summary["usage"]["input_tokens"] > 4000

    env, finished = sw.parallel_env(config), 0
    observations, _ = env.reset(seed=1)
    schema = LatticeDialogue().schema(observations["agent_0"]["view"])
    with LLMPolicy(**options, max_calls=0) as policy:
        policy.reset(1)
        while env.agents:
            decisions = policy.act(observations)
            for decision in decisions.values():
                print(decision.failure, decision.metadata)
                if decision.metadata["finish_reason"] == "stop":
                    finished += 1
                    errors = jsonschema.Draft202012Validator(schema).iter_errors(
                        json.loads(decision.metadata["raw_output"])
                    )
                    # Grammars cannot bound a float, so only then may the plan be refused.
                    assert decision.failure or not list(errors)
            observations, *_ = env.step(decisions)
    assert finished, "no answer ended within the limit on output tokens"
    assert env.state_digest() == summary["state_digest"]
    with LLMPolicy(**options) as policy:
        policy.coordinator.probe(schema)
