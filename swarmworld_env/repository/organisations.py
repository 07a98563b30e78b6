"""Who may use which verb. It follows from the operator's config, never from what an agent calls itself."""

from swarmworld_env.repository.actions import ACTIONS
from swarmworld_env.repository.config import RepositoryConfig

_BUILDING = {"formulate", "edit", "create", "delete", "construct", "queue"}
_LEASING = {"commit", "release"}
_REVIEWING = {"verify", "recommend"}
_PLANNING = {"publish", "propose_task"}
_WITHHELD = {
    "peer": {"assign"},
    "planner": {"assign"} | _BUILDING | _LEASING | _REVIEWING,
    "implementer": {"assign"} | _PLANNING | _REVIEWING,
    "reviewer": {"assign"} | _PLANNING | _BUILDING | _LEASING,
    "supervisor": _BUILDING | _LEASING,
    "worker": {"assign", "commit", "propose_task", "recommend"},
}


def station(config: RepositoryConfig, index: int) -> str:
    if config.organisation == "fixed-workflow":
        return "planner" if index == 0 else "reviewer" if index == config.n_agents - 1 else "implementer"
    if config.organisation == "central-supervisor":
        return "worker" if index else "supervisor"
    return "peer"


def has_peer_review(config: RepositoryConfig) -> bool:
    """Otherwise the environment verifies, since nobody else could."""
    return config.contract.shared_world and config.contract.see_artifacts


def permitted_verbs(config: RepositoryConfig, index: int) -> tuple[str, ...]:
    contract = config.contract
    switches = [
        (config.writable, _BUILDING | _REVIEWING | _LEASING | {"assign"}),
        (bool(config.visible), {"run"}),
        (contract.shared_world, {"message", "confirm", "challenge"}),
        (contract.messaging, {"message"}),
        (contract.archive, {"publish", "confirm", "challenge", "recommend"}),
        (contract.task_board, _LEASING | {"propose_task", "assign"}),
        (has_peer_review(config), _REVIEWING),
    ]
    removed = _WITHHELD[station(config, index)].union(*(verbs for on, verbs in switches if not on))
    return tuple(verb for verb in ACTIONS if verb not in removed)
