"""The numeric interface: arrays in and out. `layout` names every channel, feature and head."""

from swarmworld_env.numeric import layout
from swarmworld_env.numeric.parallel import NumericSwarmWorld
from swarmworld_env.numeric.single import SingleAgentSwarmWorld
from swarmworld_env.numeric.spaces import ActionSpace, best_choices, sample_masked
from swarmworld_env.numeric.vector import VectorSwarmWorld

__all__ = [
    "ActionSpace",
    "NumericSwarmWorld",
    "SingleAgentSwarmWorld",
    "VectorSwarmWorld",
    "best_choices",
    "layout",
    "sample_masked",
]
