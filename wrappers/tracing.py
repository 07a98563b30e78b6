"""Recording episodes as they are played."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from swarmworld_env.engine.schema import Array
from swarmworld_env.environment import SwarmWorld
from swarmworld_env.errors import InputError
from swarmworld_env.freezing import thaw
from swarmworld_env.recording import Recorder, as_json, trace_path
from swarmworld_env.records import snapshots
from swarmworld_env.records.chronicle import disturbance_columns
from swarmworld_env.records.ids import agent_index
from swarmworld_env.records.snapshots import ARTIFACT_PERIOD, ArtifactStates, Entries
from swarmworld_env.wrappers.base import Wrapper
from swarmworld_env.wrappers.frozen import Checkpoint


class RecordTrace(Wrapper):
    """Writes the episode to `path`: a folder, which gets `trace.jsonl.gz`, or a file that ends in `.gz`.

    Further episodes go to `trace-2.jsonl.gz` and so on. Put it around `FrozenEvaluation`, and it also
    records the checkpoints. `about` joins the manifest. `conclude`, given the final state digest, returns
    fields for the last record.
    """

    def __init__(
        self,
        env: Any,
        path: str | os.PathLike[str],
        about: Mapping[str, Any] | None = None,
        conclude: Callable[[str], Mapping[str, Any]] | None = None,
    ) -> None:
        if not isinstance(env, ParallelEnv) or not isinstance(env.unwrapped, SwarmWorld):
            raise InputError(f"RecordTrace takes a parallel_env(), wrapped or not, got {type(env).__name__}")
        super().__init__(env)
        self._first = self.path = trace_path(Path(path).expanduser())
        if self.path.exists():
            raise InputError(f"{self.path} exists, and a trace is never overwritten; choose another place")
        self._about, self._conclude = as_json(dict(about or {})), conclude
        self._world = self.unwrapped
        self._world.settings = replace(self._world.settings, logs_everything=True)
        self._numeric = self._world.config.interface != "semantic"
        self._recorder: Recorder | None = None
        self._episodes, self._mid_step = 0, False
        self.trace_hash: str | None = None
        """Of the latest episode, once it is over."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        unplayed = self._recorder is not None and self._recorder.tick == 0
        self._stop()
        if unplayed:
            self.path.unlink()
            self._episodes -= 1
        result = self.env.reset(seed=seed, options=options)
        if self._episodes:
            stem, _, suffixes = self._first.name.partition(".")
            self.path = self._first.with_name(f"{stem}-{self._episodes + 1}.{suffixes}")
        self._recorder, self.trace_hash = Recorder(self._world, self.path, self._about), None
        self._episodes, self._mid_step = self._episodes + 1, False
        return result

    def step(self, actions: dict[str, Any]) -> Any:
        world, recorder = self._world, self._recorder
        if recorder is None:
            raise InputError("no episode is being recorded; call reset() on RecordTrace first")
        if world.tick != recorder.tick:
            raise InputError(
                f"the world is at tick {world.tick} and its trace at {recorder.tick}, since a step was "
                "interrupted or went around RecordTrace; call reset() or close()"
            )
        due = world.due_agents if self._numeric else ()
        self._mid_step = True
        try:
            result = self.env.step(actions)
        except InputError:
            self._mid_step = world.tick != recorder.tick  # refused actions change nothing
            raise
        recorder.after_step({agent: actions[agent] for agent in due if actions.get(agent) is not None})
        checkpoint: Checkpoint | None = getattr(self.env, "checkpoints", {}).get(recorder.tick)
        if checkpoint:
            recorder.writer.write("checkpoint", {"tick": recorder.tick, **checkpoint.scores()})
        if not world.agents:
            if checkpoint:
                recorder.write((f"assay_{kind}", fields) for kind, fields in _watch_assay(checkpoint))
            digest = recorder.digest()
            further = self._conclude(digest) if self._conclude else {}
            ending = {"tick": recorder.tick, "state_digest": digest, "endpoints": world.summary().endpoints()}
            self.trace_hash = recorder.writer.finish(ending | dict(further))
            self._recorder = None
        self._mid_step = False
        return result

    def close(self) -> None:
        """An episode that is not over stays readable up to its last tick."""
        self._stop()
        self.env.close()

    def _stop(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder is None:
            return
        with recorder.writer:
            # After an error within a step, only what was already written can be trusted.
            if not self._mid_step and self._world.tick == recorder.tick:
                recorder.break_off()


def _watch_assay(checkpoint: Checkpoint) -> Entries:
    """The assay's first weather seed once more, tick by tick, in the world that scored best."""
    portfolio, evaluation = checkpoint.portfolio, checkpoint.evaluation
    member = agent_index(evaluation.best_members.get("resilience_auc", "agent_0"))
    seed, ticks = evaluation.per_seed[0].seed, evaluation.ticks
    artifacts = [artifact for artifact in portfolio.artifacts if artifact.member == member]
    simulation = thaw(portfolio, [seed], ticks, member, artifacts)
    score, states = simulation.tables["header"]["score"], ArtifactStates()
    scores: Array = np.empty((1, ticks), score.dtype)
    yield "setting", {"columns": {"seed": [seed], "member": [member], "ticks": [ticks]}}
    terrain = simulation.tables["cells"]["terrain"][0].copy()
    interval = int(simulation.tables["header"]["weather_interval"][0])
    for tick in range(1, ticks + 1):
        simulation.advance()
        scores[:, tick - 1] = score
        if tick % ARTIFACT_PERIOD == 0 or tick in (1, ticks):
            states.take(simulation, tick)
        if (tick - 1) % interval in (
            0,
            interval // 2,
        ) or tick == ticks:  # just after each strike, and between
            yield from snapshots.ground(simulation, tick, member)
            yield "terrain_changes", {"columns": snapshots.terrain_changes(simulation, tick - 1, terrain)}
    axes = {"member": [member], "tick": list(range(1, ticks + 1))}
    yield "scores", {"axes": axes, "columns": snapshots.score_columns(scores)}
    yield from states.drain([artifact.id for artifact in artifacts], member)
    events = simulation.used("events", 0)[1:]
    yield "disturbances", {"columns": disturbance_columns(simulation.scenario, events, portfolio.tick)}
