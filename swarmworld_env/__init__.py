"""SwarmWorld as a PettingZoo parallel environment.

Names load on first use, so that the command line starts without Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from swarmworld_env.actions import Decision, Plan, ResearchState
    from swarmworld_env.config import Config
    from swarmworld_env.engine.contract import Contract
    from swarmworld_env.errors import InputError
    from swarmworld_env.factory import env, parallel_env, single_agent_env, vector_env
    from swarmworld_env.portfolio import Portfolio
    from swarmworld_env.records.programs import program_id
    from swarmworld_env.view import View

_HOMES = {
    "Config": "config",
    "Contract": "engine.contract",
    "Decision": "actions",
    "InputError": "errors",
    "Plan": "actions",
    "Portfolio": "portfolio",
    "ResearchState": "actions",
    "View": "view",
    "env": "factory",
    "parallel_env": "factory",
    "program_id": "records.programs",
    "single_agent_env": "factory",
    "vector_env": "factory",
}
__all__ = [
    "Config",
    "Contract",
    "Decision",
    "InputError",
    "Plan",
    "Portfolio",
    "ResearchState",
    "View",
    "env",
    "parallel_env",
    "program_id",
    "single_agent_env",
    "vector_env",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


import_module(f"{__name__}.registration")
