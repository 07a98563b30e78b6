"""A trained model as a policy for the numeric interface."""

import hashlib
import json
import os
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from swarmworld_env.documents import echo
from swarmworld_env.engine.schema import Array
from swarmworld_env.errors import InputError
from swarmworld_env.extras import needs
from swarmworld_env.numeric import best_choices, layout
from swarmworld_env.records.ids import agent_index

Scorer = Callable[[Any], Any]
"""From a batch of observations to logits of shape [agent, `layout.MASK_SIZE`]."""


class ModelPolicy:
    """Samples each due agent's heads from a model's logits, under its mask and from its own random stream.

    `model` is a Stable-Baselines3 PPO or MaskablePPO, the `.zip` of one, a `.pt2` file from `torch.export`,
    or a function from a batch of observations to logits. Loading a file can run code in it, as pickle can.
    """

    def __init__(self, model: Any, deterministic: bool = False, seed: int | None = 0) -> None:
        from_file = isinstance(model, str | os.PathLike)
        # A function could keep notes between calls, and a loaded network does not.
        self.keeps_agents_apart = from_file
        self._score = _load(_existing(model)) if from_file else _scorer(model)
        self._deterministic, self._own_seed = deterministic, seed
        self.reset()

    @staticmethod
    def identify(options: Mapping[str, Any]) -> dict[str, Any]:
        """An experiment depends on what the file holds, not on where it lies."""
        if not isinstance(options.get("model"), str | os.PathLike):
            raise InputError("the policy model needs the option model, the path of a .zip or .pt2 file")
        with _existing(options["model"]).open("rb") as file:
            return {**options, "model": f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"}

    def reset(self, seed: int | None = None) -> None:
        self._seed = self._own_seed if seed is None else seed
        self._streams: dict[str, np.random.Generator] = {}

    def act(self, observations: Mapping[str, Any]) -> dict[str, Any]:
        if observations and not layout.is_numeric(observations):
            raise InputError('a trained model reads arrays; set the option interface="numeric"')
        due = {agent: seen for agent, seen in observations.items() if layout.is_due(seen)}
        if not due:
            return {}
        batch = layout.batch(list(due.values()))
        scores = np.asarray(self._score(batch), float)
        if scores.shape != (len(due), layout.MASK_SIZE) or np.isnan(scores).any():
            raise InputError(
                f"the model should give logits of shape {(len(due), layout.MASK_SIZE)} with no NaN, "
                f"got shape {scores.shape}"
            )
        if not self._deterministic:  # the highest of logit plus Gumbel noise is a sample of the softmax
            scores = scores + [self._stream(agent).gumbel(size=layout.MASK_SIZE) for agent in due]
        return dict(zip(due, best_choices(scores, layout.part(batch, "action_mask")), strict=True))

    def _stream(self, agent: str) -> np.random.Generator:
        if agent not in self._streams:
            seeds = np.random.SeedSequence(self._seed, spawn_key=(agent_index(agent),))
            self._streams[agent] = np.random.default_rng(seeds)
        return self._streams[agent]


def indifferent(observations: Any) -> Array:
    """The logits of masked-random play."""
    return np.zeros(layout.part(observations, "action_mask").shape)


def _existing(name: str | os.PathLike[str]) -> Path:
    path = Path(name).expanduser()
    if not zipfile.is_zipfile(path):
        cause = "not a model" if path.exists() else "no such file"
        raise InputError(
            f"{path}: {cause}; give a .zip saved by Stable-Baselines3 or a .pt2 from torch.export"
        )
    return path


def _load(path: Path) -> Scorer:
    with zipfile.ZipFile(path) as archive:
        saved = json.loads(archive.read("data")) if "data" in archive.namelist() else None
    if saved is None:
        return _exported(path)
    with needs("rl"):
        from sb3_contrib import MaskablePPO
        from stable_baselines3 import PPO
    maskable = "maskable" in saved["policy_class"]["__module__"]
    return _scorer((MaskablePPO if maskable else PPO).load(path, device="cpu"))


def _exported(path: Path) -> Scorer:
    with needs("rl"):
        import torch
    try:
        module = torch.export.load(path).module()
    except RuntimeError as error:
        raise InputError(f"{path}: not a program from torch.export: {error}") from None

    def score(batch: Any) -> Any:
        flat = not isinstance(batch, dict)
        tensors = torch.tensor(batch) if flat else {name: torch.tensor(part) for name, part in batch.items()}
        try:
            return module(tensors).detach().numpy()
        except (ValueError, AssertionError, RuntimeError) as error:
            raise InputError(
                f"{path} does not take these observations; export it with a dynamic batch size, and set "
                f"flatten as in training ({str(error).splitlines()[0]})"
            ) from None

    return score


def _scorer(model: Any) -> Scorer:
    policy = getattr(model, "policy", None)
    if policy is None or not hasattr(policy, "get_distribution"):
        if not callable(model):
            raise InputError(
                f"a model should be a path, a Stable-Baselines3 PPO or a function, got {echo(model)}"
            )
        return model  # type: ignore[no-any-return]
    import torch

    def score(batch: Any) -> Any:
        if isinstance(batch, dict) == (flat := model.observation_space.shape is not None):
            raise InputError(f"the model was trained with flatten={flat}; set the same option")
        policy.set_training_mode(False)
        with torch.no_grad():
            whole = policy.get_distribution(policy.obs_to_tensor(batch)[0])
            heads = getattr(whole, "distributions", None) or whole.distribution
            return torch.cat([head.logits for head in heads], 1).cpu().numpy()

    return score
