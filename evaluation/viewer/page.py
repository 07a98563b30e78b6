"""A stored run as one HTML file."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from swarmworld_env.engine.setup import daylight_table
from swarmworld_env.evaluation.stored import StoredRun
from swarmworld_env.evaluation.viewer import stories
from swarmworld_env.evaluation.viewer.reels import Reel, Samples, deposit_cells, is_isolated, read_reels
from swarmworld_env.files import replacing
from swarmworld_env.records.reasons import FAILURES
from swarmworld_env.render.drawing import IDLE, ink_on
from swarmworld_env.render.legend import facility_mark, land_legend, service_legend
from swarmworld_env.render.page import Film
from swarmworld_env.render.scene import FAINTEST_SERVICE, STRIKE_TICKS
from swarmworld_env.scenarios import GEOMETRY

UNIT = 1000
"""The page holds scores, services and health in thousandths."""
_BYTE = 255


def write_page(run: StoredRun, path: str | os.PathLike[str]) -> None:
    """Write a replay that needs no server, network or other file."""
    film, reels = Film(), read_reels(run)
    description = {
        **_heading(run),
        **_world(run, reels[0]),
        **stories.programs(run),
        "agents": stories.agents(run),
        "artifacts": stories.artifacts(run),
        "messages": stories.messages(run),
        "reels": [_reel(run, reel, film) for reel in reels],
        "reasons": {outcome.name.lower(): text for outcome, text in FAILURES.items() if "{" not in text},
        "unit": UNIT,
        "idle": IDLE,
        "faintest": FAINTEST_SERVICE,
        "strike_ticks": STRIKE_TICKS,
    }
    with replacing(Path(path)) as draft:
        draft.write_bytes(film.page(description).encode())


def _heading(run: StoredRun) -> dict[str, Any]:
    config, policy = run.config, run.manifest.get("policy")
    condition = config["condition"] if isinstance(config["condition"], str) else "custom condition"
    facts = [
        "full culture" if condition == "full" else condition.replace("-", " "),
        f"{config['n_agents']:,} agent" + "s" * (config["n_agents"] != 1),
        f"seed {run.manifest['seed']}",
    ]
    if isinstance(policy, dict):
        name, model = policy.get("name"), policy.get("options", {}).get("model")
        facts += [f"{name} policy"] * (name != "llm") + [str(model)] * bool(model)
    final = run.checkpoints[-1] if run.checkpoints else {}
    return {
        "title": run.scenario.name,
        "facts": facts,
        "warning": None if run.finished else f"unfinished: {run.ticks} of {config['max_cycles']} ticks",
        "isolated": is_isolated(run),
        "best_member": final.get("best_members", {}).get("portfolio_resilience"),
        "inventory": config["inventory"],
    }


def _world(run: StoredRun, society: Reel) -> dict[str, Any]:
    scenario, layout, cells = run.scenario, run.layout, deposit_cells(run)
    height, width = layout["terrain"].shape
    legend = land_legend(scenario, society.terrain.values, layout["resource"], layout["facility"])
    stations = []
    for y, x in np.argwhere(layout["facility"]).tolist():
        code = layout["facility"][y, x]
        mark, name = facility_mark(scenario, code), scenario.facilities[code].name
        stations.append({"x": x, "y": y, "name": name, "ink": ink_on(mark.color), **mark._asdict()})
    return {
        "width": width,
        "height": height,
        "deposits": cells.tolist(),
        "deposit_resources": layout["resource"].flat[cells].tolist(),
        "stations": stations,
        "legend": {title: [(*mark, label) for mark, label in rows] for title, rows in legend.items()},
        "services": [{"name": name, "color": mark.color} for mark, name in service_legend(scenario)],
        "geometry": [scenario.geometry_labels[name] for name in GEOMETRY],
        **{
            name: [{"id": one.id, "name": one.name, "color": one.color} for one in getattr(scenario, name)]
            for name in ("terrains", "resources", "operations")
        },
        "fields": [
            {
                "name": field.name,
                "color": scenario.field_colors[field.id],
                "range": field.range,
                "day_cycle": field.day_cycle,
            }
            for field in scenario.fields
        ],
        "disturbances": [
            {"name": kind.name, "radius": kind.radius * min(width, height)} for kind in scenario.disturbances
        ],
    }


def _reel(run: StoredRun, reel: Reel, film: Film) -> dict[str, Any]:
    arrays = {
        "positions": (reel.positions, 1, "<u2"),
        "scores": (reel.scores, UNIT, "<u2"),
        "bodies": (reel.bodies, UNIT, "<u2"),
        "terrain": (reel.terrain, 1, "u1"),
        "stock": (reel.stock, _BYTE, "u1"),
        "fields": (reel.fields, _BYTE, "u1"),
        "daylight": (_daylight(run, reel), _BYTE, "u1"),
    }
    return {
        **{key: getattr(reel, key) for key in ("name", "origin", "first", "last", "member")},
        "note": None if reel.positions else _assay_note(run),
        "worlds": reel.scores.values.shape[1],
        "field_grid": reel.fields.values.shape[:-3:-1],
        "strikes": [strike._asdict() for strike in reel.strikes],
        "endings": [None if tick == np.inf else tick for tick in reel.endings.tolist()],
        "samples": {
            name: film.add(samples.ticks, samples.values * scale, dtype)
            for name, (samples, scale, dtype) in arrays.items()
            if samples is not None
        },
    }


def _daylight(run: StoredRun, reel: Reel) -> Samples:
    """A day passes too quickly for the stored samples, but the scenario says how it goes."""
    low, high = np.array([field.range for field in run.scenario.fields]).T
    levels = daylight_table(run.scenario, max(1, reel.last))[0]
    return Samples(np.arange(len(levels)) + 1, (levels - low) / np.maximum(high - low, 1e-9))


def _assay_note(run: StoredRun) -> str:
    setting, held_out = next(run.rows("assay_setting")), run.checkpoints[-1]["held_out"]
    whose = "This member scored best in the assay. Its agent is" if is_isolated(run) else "The agents are"
    return (
        f"{whose} gone, and the weather is new: seed {setting['seed']}. "
        f"Over all {len(held_out['per_seed'])} seeds, mean balanced coverage is "
        f"{held_out['resilience_auc']:.3f}."
    )
