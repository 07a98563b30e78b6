"""What episodes would ask of a model, worked out without calling it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from swarmworld_env.config import Config
from swarmworld_env.errors import InputError
from swarmworld_env.factory import parallel_env
from swarmworld_env.policies.llm import LLMOptions, Prompt
from swarmworld_env.policies.llm.answers import TYPICAL_BYTES_PER_TOKEN, Usage, worst_case
from swarmworld_env.policies.llm.limits import passed_limit
from swarmworld_env.policies.llm.policy import dialogue_of
from swarmworld_env.policies.loading import PolicySpec
from swarmworld_env.scenarios import Scenario, load_scenario

TYPICAL_OUTPUT = 500  # tokens in a research state and a plan, without reasoning
_GROWTH = 2500  # characters that notes, outcomes and a fuller map add to a first prompt


def first_prompt(config: Config, seed: int, options: LLMOptions, scenario: Scenario | None = None) -> Prompt:
    env = parallel_env(config, scenario=scenario or load_scenario(config.scenario))
    observations, _ = env.reset(seed=seed)
    return dialogue_of(options).prompt(observations[env.agents[0]]["view"])


def dry_run(configs: Iterable[Config], seed: int, policy: PolicySpec, probed: bool = False) -> dict[str, Any]:
    """Calls are exact. Tokens are estimated from the size of a real first prompt, which is included.

    `configs` has one for each episode. `waits` is the most answers that any episode awaits one after another.
    """
    if not policy.calls_model:
        raise InputError(
            f"a dry run counts calls to a model, and {policy.name} makes none; use the llm policy"
        )
    options = LLMOptions.of(**policy.options)
    typical = most = Usage()
    prompts, waits = list[Prompt](), 0
    for config, episodes in Counter(configs).items():
        settings = config.settings()
        phases = Counter(
            settings.phase(index) for index in range(config.n_agents) if policy.model_plays(index)
        )
        turns = {phase: len(range(phase, config.max_cycles, config.macroturn)) for phase in phases}
        calls = episodes * sum(turns[phase] * agents for phase, agents in phases.items())
        calls += probed and options.probe and not prompts
        # Isolated members are asked together, whatever their phases.
        waits = max(
            waits, sum(turns.values()) if config.contract.shared_world else max(turns.values(), default=0)
        )
        prompts.append(first_prompt(config, seed, options))
        usual, largest = _one_call(prompts[-1], options)
        typical, most = typical.plus(usual, calls), most.plus(largest, calls)
    return {
        "calls": typical.calls,
        "waits": waits,
        "passes_limit": passed_limit(typical, options),
        **{
            name: {
                "input_tokens": usage.input_tokens,
                "cached_tokens": usage.cached_tokens,
                "output_tokens": usage.output_tokens,
                "cost": usage.cost(options),
            }
            for name, usage in (("estimated", typical), ("at_most", most))
        },
        "prompt": {"system": prompts[0].stable, "user": prompts[0].changing, "schema": prompts[0].schema},
    }


def _one_call(prompt: Prompt, options: LLMOptions) -> tuple[Usage, Usage]:
    changing = min(options.context_chars, len(prompt.changing) + _GROWTH + options.recall_chars)
    stable, whole = (
        round(size / TYPICAL_BYTES_PER_TOKEN)
        for size in (prompt.stable_bytes, prompt.stable_bytes + changing)
    )
    return (
        Usage(1, whole, min(TYPICAL_OUTPUT, options.max_output_tokens), stable),
        worst_case(replace(prompt, changing=" " * options.context_chars), options),
    )
