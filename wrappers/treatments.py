"""Wrappers that put an environment under a treatment."""

from swarmworld_env.engine.contract import Condition, Contract
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.errors import InputError
from swarmworld_env.wrappers.base import Wrapper


class Treatment(Wrapper):
    """Builds the environment anew under a contract, which its engine enforces. The original is untouched."""

    def __init__(self, env: SwarmWorld, condition: Condition | Contract) -> None:
        name = type(self).__name__
        if isinstance(env, Treatment):
            raise InputError(f"{name} cannot be stacked on {type(env).__name__}; wrap the bare environment")
        if not isinstance(env, SwarmWorld):
            raise InputError(f"{name} takes a bare parallel_env(), got {type(env).__name__}; apply it first")
        config = env.config.replace(condition=condition)
        if env.config.condition not in ("full", config.condition):
            raise InputError(
                f"{name} cannot be stacked on the treatment {env.config.condition_name}; leave out condition="
            )
        super().__init__(type(env)(config, env.scenario))


class FullCulture(Treatment):
    """Every verb, in one shared world."""

    def __init__(self, env: SwarmWorld) -> None:
        super().__init__(env, "full")


class NoCommunication(Treatment):
    """No messages, archive, teaching, trade or task board. Artifacts can still be inspected and forked."""

    def __init__(self, env: SwarmWorld) -> None:
        super().__init__(env, "no-communication")


class NoExplicitCulture(Treatment):
    """As `NoCommunication`, and nothing of another's program, recipe or text can be read."""

    def __init__(self, env: SwarmWorld) -> None:
        super().__init__(env, "no-explicit-culture")


class IndependentSearch(Treatment):
    """The same agents, each in a copy of the world, and rewarded from that copy alone."""

    def __init__(self, env: SwarmWorld) -> None:
        super().__init__(env, "independent-search")
