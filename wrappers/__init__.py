"""The four treatments, and frozen evaluation at checkpoints."""

from swarmworld_env.wrappers.frozen import FrozenEvaluation
from swarmworld_env.wrappers.tracing import RecordTrace
from swarmworld_env.wrappers.treatments import (
    FullCulture,
    IndependentSearch,
    NoCommunication,
    NoExplicitCulture,
    Treatment,
)

__all__ = [
    "FrozenEvaluation",
    "FullCulture",
    "IndependentSearch",
    "NoCommunication",
    "NoExplicitCulture",
    "RecordTrace",
    "Treatment",
]
