"""What all of our wrappers share."""

from pettingzoo.utils.wrappers import BaseParallelWrapper

from swarmworld_env.lifecycle import PassesMaxCycles


class Wrapper(PassesMaxCycles, BaseParallelWrapper):  # type: ignore[misc]
    pass
