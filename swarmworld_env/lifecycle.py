"""What every world shares: agents, episodes and steps, and macroturns in which due agents send plans."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pydantic import BaseModel

from swarmworld_env.actions import Decision
from swarmworld_env.documents import echo, validate
from swarmworld_env.errors import InputError
from swarmworld_env.records.ids import agent_name

TRAINING_SEEDS = 3000
"""Unseeded resets draw world seeds below this. The rest are kept for reporting."""
MAX_PLAN_TEXT = 1 << 20

ByAgent = dict[str, Any]
P = TypeVar("P", bound=BaseModel)


def check_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or isinstance(seed, bool) or int(seed) < 0:
        raise InputError(f"a seed should be a whole number, 0 or more, got {echo(seed)}")
    return int(seed)


class WorldSeeds:
    """The seeds of one environment's episodes."""

    def __init__(self) -> None:
        self._stream: np.random.Generator | None = None
        self._last: int | None = None

    def next(self, seed: int | None = None) -> int:
        """The seed given, which also restarts the stream. Without one, a different one from the stream."""
        if seed is not None or self._stream is None:
            self._stream = np.random.default_rng(None if seed is None else check_seed(seed))
        while seed is None:
            drawn = int(self._stream.integers(TRAINING_SEEDS))
            seed = None if drawn == self._last else drawn
        self._last = int(seed)
        return self._last


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"repeated key {echo(repeated)}")
    return mapping


def read_json(sent: str | bytes) -> Any:
    """A plan's JSON text as values, not yet validated."""
    if len(sent) > MAX_PLAN_TEXT:
        raise InputError(f"invalid plan: longer than the limit of {MAX_PLAN_TEXT:,} characters")
    try:
        text = sent.removeprefix("\ufeff") if isinstance(sent, str) else sent
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"invalid plan: not valid JSON: {error}") from None


def parse_as(model: type[P], sent: object) -> P:
    """A plan of this model from one, or from its dict or JSON form."""
    return validate(model, read_json(sent) if isinstance(sent, str | bytes) else sent, "invalid plan")


def schema_of_verbs(
    plan: type[BaseModel], actions: Mapping[str, type[BaseModel]], verbs: Sequence[str], limit: int
) -> dict[str, Any]:
    """The JSON Schema of plans of at most `limit` of these verbs. The other actions are absent from it."""
    schema = plan.model_json_schema()
    models = schema["$defs"]
    for verb, model in actions.items():
        if verb in verbs:
            described = models[model.__name__]
            described["required"] = ["verb", *described.get("required", [])]
        else:
            del models[model.__name__]
    branches = [{"$ref": f"#/$defs/{actions[verb].__name__}"} for verb in verbs]
    schema["properties"]["plan"] |= {"maxItems": limit, "items": {"anyOf": branches}}
    return schema


class OpaqueSpace(spaces.Space[Any]):
    """A space of Python objects, which no array can stand for."""

    @property
    def is_np_flattenable(self) -> bool:
        return False


class ViewSpace(OpaqueSpace):
    """A world's kind of view, or None for an agent that is not due."""

    def __init__(self, kind: type) -> None:
        super().__init__()
        self.kind = kind

    def sample(self, mask: Any = None, probability: Any = None) -> None:
        return None

    def contains(self, x: Any) -> bool:
        return x is None or isinstance(x, self.kind)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ViewSpace) and other.kind is self.kind

    def __repr__(self) -> str:
        return f"ViewSpace({self.kind.__name__})"


class ValidatedSpace(OpaqueSpace):
    """Holds whatever `validate` accepts."""

    def validate(self, x: Any) -> Any:
        """The plan, or an InputError that says why `step` would refuse it."""
        raise NotImplementedError

    def contains(self, x: Any) -> bool:
        try:
            self.validate(x)
        except InputError:
            return False
        return True


class PassesMaxCycles:
    """For wrappers. PettingZoo's pass reads on but not writes, and callers do assign `max_cycles`."""

    env: Any

    @property
    def max_cycles(self) -> int:
        return int(self.env.max_cycles)

    @max_cycles.setter
    def max_cycles(self, ticks: int) -> None:
        self.env.max_cycles = ticks


class Lifecycle(ParallelEnv):  # type: ignore[misc]
    """One step is one tick: take the actions, advance, observe. Every agent is in every dict, to the end."""

    def __init__(self, config: Any) -> None:
        self.config = config
        self.possible_agents = [agent_name(index) for index in range(config.n_agents)]
        self.agents: list[str] = []
        self.world_seed: int | None = None
        self._indices = {agent: index for index, agent in enumerate(self.possible_agents)}
        self._nobody = dict.fromkeys(self.possible_agents, False)
        self._seeds = WorldSeeds()
        self._decisions: Counter[str] = Counter()

    @property
    def max_cycles(self) -> int:
        return int(self.config.max_cycles)

    @max_cycles.setter
    def max_cycles(self, ticks: int) -> None:
        self.config = self.config.replace(max_cycles=ticks)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Start the world of this seed. Without one, draw another from the stream of the last seed given."""
        seed = self._seeds.next(seed)
        self._create(seed)
        self.world_seed = seed
        self._decisions = Counter()
        self.agents = self.possible_agents.copy()
        self._begin()
        if self.render_mode == "human":
            self.render()
        return self._observe()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            self._check_started()
            raise InputError("the episode is over; call reset() to start another")
        if not isinstance(actions, Mapping):
            raise InputError(f"actions should be a dict keyed by agent, got {echo(actions)}")
        terminated = self._advance(actions)
        truncated = not terminated and self.tick >= self.config.max_cycles
        if terminated or truncated:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        observations, infos = self._observe()
        terminations = dict.fromkeys(self._nobody, True) if terminated else self._nobody.copy()
        truncations = dict.fromkeys(self._nobody, True) if truncated else self._nobody.copy()
        return observations, self._rewards(), terminations, truncations, infos

    def _check_started(self) -> None:
        if self.world_seed is None:
            raise InputError("the environment has no world yet; call reset() first")

    def _check_agents(self, agents: Mapping[str, Any]) -> None:
        if not agents.keys() <= self._indices.keys():
            stranger = next(agent for agent in agents if agent not in self._indices)
            raise InputError(
                f"there is no agent {echo(stranger)}; agents are agent_0 to {self.possible_agents[-1]}"
            )

    @property
    def tick(self) -> int:
        """Ticks run so far."""
        raise NotImplementedError

    @property
    def due_agents(self) -> list[str]:
        """Those whose action the next step will take."""
        raise NotImplementedError

    def _create(self, seed: int) -> None:
        """Make the world."""
        raise NotImplementedError

    def _begin(self) -> None:
        """Clear what the interface kept of the last episode."""
        raise NotImplementedError

    def _advance(self, actions: Mapping[str, Any]) -> bool | None:
        """Check the actions, queue them and run one tick. True if the world's own rules end the episode."""
        raise NotImplementedError

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        raise NotImplementedError

    def _rewards(self) -> dict[str, float]:
        raise NotImplementedError


class Macroturns(Lifecycle):
    """An observation is `{"due": 0 or 1, "view": a view or None}`; an action a plan, `Decision` or None."""

    def _schedule(self, view: type) -> None:
        """For a subclass's constructor to call, with its kind of view."""
        self.last_decisions: dict[str, Decision] = {}
        """The latest step's decisions, each with its validated plan or its failure."""
        self._observation_space = spaces.Dict(due=spaces.Discrete(2), view=ViewSpace(view))
        self._due_at: dict[int, list[str]] = defaultdict(list)
        for agent, index in self._indices.items():
            self._due_at[0 if self.config.phases == "aligned" else index % self.config.macroturn].append(
                agent
            )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._observation_space

    @property
    def due_agents(self) -> list[str]:
        return list(self._due_at.get(self.tick % self.config.macroturn, ())) if self.agents else []

    def _begin(self) -> None:
        self.last_decisions = {}
        self._research: dict[str, Any] = {}
        self._errors: dict[str, str | None] = {}

    def _submit(self, actions: Mapping[str, Any]) -> None:
        self._check_agents(actions)
        due = (agent for agent in self.due_agents if actions.get(agent) is not None)
        judged = {agent: self._judge(agent, actions[agent]) for agent in due}
        self.last_decisions = {agent: decision for agent, (decision, _) in judged.items()}
        for agent, (decision, prepared) in judged.items():
            self._errors[agent] = decision.failure
            if decision.failure is not None:
                self._decisions["failed_decisions"] += 1
            elif decision.plan.research_state is not None:
                self._research[agent] = decision.plan.research_state
            self._queue(agent, decision.plan, prepared)
        self._decisions["decisions"] += len(judged)
        if len(actions) > len(judged):
            sent = sum(action is not None for action in actions.values())
            self._decisions["ignored_actions"] += sent - len(judged)

    def _judge(self, agent: str, sent: object) -> tuple[Decision, Any]:
        decision = sent if isinstance(sent, Decision) else Decision(sent)
        if decision.failure is not None:
            return Decision(None, str(decision.failure), decision.metadata), None
        try:
            plan, prepared = self._admit(agent, decision.plan)
            return Decision(plan, None, decision.metadata), prepared
        except InputError as error:
            return Decision(None, str(error), decision.metadata), None

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        observations: ByAgent = {agent: {"due": 0, "view": None} for agent in self.possible_agents}
        infos: ByAgent = {agent: {} for agent in self.possible_agents}
        for agent in self.due_agents:
            observations[agent] = {"due": 1, "view": self._view(agent)}
        for agent, decision in self.last_decisions.items():
            if decision.failure is not None:
                infos[agent]["failed_decision"] = decision.failure
        return observations, infos

    def _admit(self, agent: str, sent: object) -> tuple[Any, Any]:
        """The validated plan and what `_queue` needs of it, or an InputError. It changes nothing."""
        raise NotImplementedError

    def _queue(self, agent: str, plan: Any, prepared: Any) -> None:
        """Replace the agent's queue. After a failed decision both are None, and the agent waits."""
        raise NotImplementedError

    def _view(self, agent: str) -> Any:
        raise NotImplementedError
