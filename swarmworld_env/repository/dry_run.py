"""The most that a model could cost, found without calling it."""

from dataclasses import replace
from typing import Any

from swarmworld_env.errors import InputError
from swarmworld_env.policies.llm import LLMOptions
from swarmworld_env.policies.llm.answers import Usage, worst_case
from swarmworld_env.policies.loading import PolicySpec
from swarmworld_env.repository.config import RepositoryConfig
from swarmworld_env.repository.dialogue import dialogue_for
from swarmworld_env.repository.environment import RepositoryWorld
from swarmworld_env.repository.runner import check_policy


def dry_run(config: RepositoryConfig, policy: PolicySpec, runs: int = 1) -> dict[str, Any]:
    """The first prompt, and the usage if every run spent its whole budget of calls on full prompts."""
    check_policy(policy)
    options = LLMOptions.of(**policy.options)
    with RepositoryWorld(config) as env:
        observations, _ = env.reset(seed=0)
        if env.summary()["stopping_reason"] == "goal-unreachable":
            raise InputError(
                "goal.success: these agents cannot confirm problems, so no model would be called"
            )
        if not env.due_agents:
            raise InputError("goal.budget: no agent can afford a decision; raise model_calls and actions")
        prompt = dialogue_for(options).prompt(observations[env.due_agents[0]]["view"])
    fullest = replace(prompt, changing=" " * options.context_chars)
    usage = Usage().plus(worst_case(fullest, options), runs * config.goal.budget.model_calls)
    most = {"calls": usage.calls, "input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
    return {
        "prompt": {"system": prompt.stable, "user": prompt.changing},
        "at_most": most | {"cost": usage.cost(options)},
    }
