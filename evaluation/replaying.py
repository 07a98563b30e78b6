"""Running a stored run's decisions again, with no policy: to check it, to change it, or to carry it on."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from swarmworld_env.actions import Decision
from swarmworld_env.config import Config
from swarmworld_env.documents import echo, validate
from swarmworld_env.engine import REVISION
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.stored import StoredRun, open_run
from swarmworld_env.factory import parallel_env
from swarmworld_env.garbage import collecting_rarely
from swarmworld_env.lifecycle import ByAgent
from swarmworld_env.records.ids import agent_index
from swarmworld_env.wrappers.base import Wrapper
from swarmworld_env.wrappers.frozen import take_checkpoint

Source = StoredRun | str | os.PathLike[str]


class DivergedError(InputError):
    """Running the stored decisions again did not give the stored state."""


@dataclass(frozen=True)
class Replay:
    ticks: int
    digests_checked: int
    state_digest: str
    endpoints: dict[str, float]
    without: tuple[str, ...] = ()
    endpoints_without: dict[str, float] | None = None
    changes: dict[str, float] | None = None
    """Each endpoint without the agents, minus with them."""


class _Script:
    """What was sent on each tick of a stored run, and the digests to expect."""

    def __init__(self, source: Source) -> None:
        self.run = run = source if isinstance(source, StoredRun) else open_run(source)
        if run.manifest["engine_revision"] != REVISION:
            raise InputError(
                f"{run.path} was made by engine revision {run.manifest['engine_revision']} and this is "
                f"{REVISION}; it can be read, verified and viewed, but only that revision can run it again"
            )
        self.config = validate(Config, run.config, f"{run.trace}: config")
        self.digests = {row["tick"]: row["state_digest"] for row in run.rows("digests")}
        self._sent: dict[int, ByAgent] = defaultdict(dict)
        self._removed: dict[int, list[str]] = defaultdict(list)
        for row in run.rows("decisions"):
            plan = {"plan": row["plan"], "research_state": row["research_state"]}
            self._sent[row["tick"]][row["agent"]] = Decision(plan, row["failure"])
        numeric = run.columns("numeric_actions")
        for tick, agent, action in zip(*numeric.values(), strict=True):
            self._sent[int(tick)][agent] = action
        for row in run.rows("removals"):
            self._removed[row["tick"]].append(row["agent"])

    def agents(self, named: str | Iterable[str]) -> tuple[str, ...]:
        several = isinstance(named, Iterable) and not isinstance(named, str)
        agents: tuple[Any, ...] = tuple(named) if several else (named,)
        count = self.config.n_agents
        for agent in agents:
            if (
                not isinstance(agent, str)
                or agent != f"agent_{agent_index(agent)}"
                or agent_index(agent) >= count
            ):
                raise InputError(f"there is no agent {echo(agent)}; agents are agent_0 to agent_{count - 1}")
        return tuple(dict.fromkeys(agents))

    def play(
        self, until: int, without: tuple[str, ...], on_tick: Callable[[], None], **options: Any
    ) -> tuple[Any, ByAgent]:
        """With nobody left out, every stored digest on the way is checked."""
        horizon = max(self.config.max_cycles, self.run.ticks)
        env = parallel_env(self.config, scenario=self.run.scenario, **{"max_cycles": horizon} | options)
        observations, _ = env.reset(seed=self.run.manifest["seed"])
        agreed = 0
        for tick in range(until):
            for agent in self._removed.get(tick, ()):
                env.simulation.retire(agent_index(self.agents(agent)[0]))
            sent = {agent: one for agent, one in self._sent.get(tick, {}).items() if agent not in without}
            observations, *_ = env.step(sent)
            if not without and env.tick in self.digests:
                if env.state_digest() != self.digests[env.tick]:
                    raise DivergedError(
                        f"{self.run.path}: the replay leaves the stored run between ticks {agreed} and "
                        f"{env.tick}; the engine or the recorded world was changed"
                    )
                agreed = env.tick
            on_tick()
        return env, observations


@collecting_rarely()
def replay(
    run: Source, without: str | Iterable[str] = (), on_tick: Callable[[], None] = lambda: None
) -> Replay:
    """Run the stored decisions again and compare digests. A mismatch raises `DivergedError`.

    With `without`, run them once more while those agents only wait. The others do as they did, whether
    or not it still works, so the change is what the agents' work was worth to these plans.
    """
    script = _Script(run)
    absent, ticks, stored = script.agents(without), script.run.ticks, script.run.checkpoints
    env, _ = script.play(ticks, (), on_tick)
    checked, digest = sum(tick <= ticks for tick in script.digests), env.state_digest()
    if not absent:
        return Replay(ticks, checked, digest, env.summary().endpoints())

    def assayed(world: Any) -> dict[str, float]:
        held_out = stored[-1]["held_out"] if stored else None
        assay = ([one["seed"] for one in held_out["per_seed"]], held_out["ticks"]) if held_out else ()
        return dict(take_checkpoint(world, *assay).scores()["endpoints"])

    before, after = assayed(env), assayed(script.play(ticks, absent, on_tick)[0])
    return Replay(
        ticks, checked, digest, before, absent, after, {key: after[key] - before[key] for key in before}
    )


def resume(
    run: Source, tick: int, remove: str | Iterable[str] = (), max_cycles: int | None = None
) -> tuple[Any, ByAgent]:
    """A live environment at a tick of a stored run, and its observations. Step it; do not reset it.

    Agents in `remove` leave the world with what they carry. `max_cycles` lets it run on past the stored end.
    """
    script = _Script(run)
    removed, stored = script.agents(remove), script.run.ticks
    if not isinstance(tick, Integral) or not 0 <= tick <= stored:
        raise InputError(f"tick should be 0 to {stored}, the ticks stored, got {echo(tick)}")
    options = (
        {} if max_cycles is None else {"max_cycles": script.config.replace(max_cycles=max_cycles).max_cycles}
    )
    if options and options["max_cycles"] < tick:
        raise InputError(f"max_cycles should be at least the tick, {tick}, got {max_cycles}")
    env, observations = script.play(tick, (), lambda: None, **options)
    if not removed:
        return env, observations
    for agent in removed:
        env.simulation.retire(agent_index(agent))
    thinned = _Thinned(env, frozenset(removed))
    return thinned, thinned.present(observations)


class _Thinned(Wrapper):
    """Leaves removed agents out of every dict, so that no policy is asked, or paid, to plan for them."""

    def __init__(self, env: Any, removed: frozenset[str]) -> None:
        super().__init__(env)
        self._removed = removed

    @property
    def agents(self) -> list[str]:
        return [agent for agent in self.env.agents if agent not in self._removed]

    @property
    def due_agents(self) -> list[str]:
        return [agent for agent in self.env.due_agents if agent not in self._removed]

    def present(self, by_agent: ByAgent) -> ByAgent:
        return {agent: value for agent, value in by_agent.items() if agent not in self._removed}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        self._removed = frozenset()
        return self.env.reset(seed=seed, options=options)

    def step(self, actions: ByAgent) -> Any:
        return tuple(map(self.present, self.env.step(self.present(actions))))
