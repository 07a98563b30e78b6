"""A stored run as a GIF: the society, and then its assay."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from swarmworld_env.errors import InputError
from swarmworld_env.evaluation.stored import StoredRun
from swarmworld_env.evaluation.viewer.reels import Reel, deposit_cells, is_isolated, read_reels
from swarmworld_env.files import replacing
from swarmworld_env.render.picture import Painter
from swarmworld_env.render.scene import OVERLAID, Scene
from swarmworld_env.scenarios import SERVICES

FRAMES, MAX_FRAMES = 200, 1000
FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 70, 1500


def write_gif(run: StoredRun, path: str | os.PathLike[str], frames: int = FRAMES) -> None:
    """About `frames` evenly spaced ticks, drawn as `render_mode="rgb_array"` draws them."""
    if not 1 <= frames <= MAX_FRAMES:
        raise InputError(f"an animation should have 1 to {MAX_FRAMES:,} frames, got {frames}")
    reels, painter = read_reels(run), Painter(run.scenario, run.config["width"], run.config["height"])
    stride = -(-reels[-1].last // frames) or 1
    scenes = [scene for reel in reels for scene in _scenes(run, reel, stride)]
    # One palette for all frames, so that each needs to hold only the pixels that changed.
    sampled = np.concatenate([painter.paint(scene) for scene in scenes[:: -(-len(scenes) // 8)]])
    palette = Image.fromarray(sampled).quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        Image.fromarray(painter.paint(scene)).quantize(palette=palette, dither=Image.Dither.NONE)
        for scene in scenes
    )
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_FRAME_MILLISECONDS]
    with replacing(Path(path)) as draft:
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def _scenes(run: StoredRun, reel: Reel, stride: int) -> Iterator[Scene]:
    artifacts, layout, cells = run.columns("artifacts"), run.layout, deposit_cells(run)
    sites = np.stack([artifacts["x"], artifacts["y"]], axis=1).astype(int)
    invented = np.array([np.inf if tick is None else tick for tick in artifacts["invented"]])
    shown = np.ones(len(sites), bool) if reel.member is None else artifacts["member"] == reel.member
    removed = {row["agent"]: row["tick"] for row in run.rows("removals")}
    stays = np.array([removed.get(agent, np.inf) for agent in run.columns("agents")["agent"]])
    for tick in [*range(reel.first, reel.last, stride), reel.last]:
        live = shown & (artifacts["built"] < tick).astype(bool) & (tick <= reel.endings)
        measured = artifacts["built"][live] < reel.bodies.ticks[reel.bodies.latest(tick)]
        bodies, stock = reel.bodies.at(tick)[live], np.zeros(layout["resource"].shape)
        stock.flat[cells] = reel.stock.at(tick)[-1]
        fallen = [one._replace(tick=one.tick - reel.origin) for one in reel.strikes if one.tick < tick]
        overlaid = is_isolated(run) and reel.member is None
        yield Scene(
            tick=tick - reel.origin,
            terrain=reel.terrain.at(tick),
            resource=layout["resource"],
            facility=layout["facility"],
            stock=stock,
            agents=reel.positions.at(tick)[tick < stays] if reel.positions else np.zeros((0, 2)),
            sites=sites[live],
            services=bodies[:, 1:],
            health=np.where(measured, bodies[:, 0], 1),
            invented=invented[live] < tick,
            coverage=reel.scores.at(tick)[-1, -len(SERVICES) :],
            strike=fallen[-1] if fallen else None,
            note=OVERLAID if overlaid else "" if reel.positions else "held-out assay",
        )
