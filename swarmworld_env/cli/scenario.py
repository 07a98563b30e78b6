"""`swarmworld scenario`: list, start, check and draw scenario packages."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from swarmworld_env.cli.output import AsJson
from swarmworld_env.errors import InputError

if TYPE_CHECKING:
    from swarmworld_env.scenarios import Layout, Scenario

app = typer.Typer(help="List, start, check and draw scenarios.", no_args_is_help=True)

Source = Annotated[str, typer.Argument(metavar="SCENARIO", help="A built-in name or a package's folder.")]
Width = Annotated[int, typer.Option(help="Cells from west to east.")]
Height = Annotated[int, typer.Option(help="Cells from north to south.")]
Seed = Annotated[int, typer.Option(help="The world seed.")]


@app.command("list")
def list_scenarios(as_json: AsJson = False) -> None:
    """List the built-in scenarios."""
    from swarmworld_env.scenarios import builtin_scenarios, load_scenario

    rows = [_identity(load_scenario(name)) for name in builtin_scenarios()]
    lines = (f"{row['id']:<16}{row['description']}" for row in rows)
    typer.echo(json.dumps(rows, indent=2) if as_json else "\n".join(lines))


@app.command()
def new(directory: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Write a commented, working scenario to start from."""
    from swarmworld_env.scenarios import starter_files

    identifier = re.sub(r"\W+", "_", directory.resolve().name.lower()).strip("_")[:60] or "my_world"
    try:
        if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
            raise InputError(f"{directory}: already exists; name a new or empty folder")
        directory.mkdir(parents=True, exist_ok=True)
        for name, data in starter_files(identifier).items():
            (directory / name).write_bytes(data)
    except OSError as error:
        raise InputError(f"{directory}: cannot be written: {error.strerror}") from None
    typer.echo(f"Wrote {directory}. Edit it, then run `swarmworld scenario check` and `preview` on it.")


@app.command()
def check(
    source: Source, width: Width = 72, height: Height = 54, seed: Seed = 0, as_json: AsJson = False
) -> None:
    """Validate a scenario, generate one world from it, and report what that holds."""
    from swarmworld_env.scenarios import generate_world, load_scenario

    scenario = load_scenario(source)
    report = _report(scenario, generate_world(scenario, width, height, seed))
    report.update(width=width, height=height, seed=seed)
    typer.echo(json.dumps(report, indent=2) if as_json else _as_text(report))


@app.command()
def preview(
    source: Source,
    out: Annotated[Path, typer.Option(help="The PNG file to write.")] = Path("preview.png"),
    width: Width = 72,
    height: Height = 54,
    seed: Seed = 0,
) -> None:
    """Draw a scenario's map, with a legend and its starting fields."""
    from swarmworld_env.render.preview import draw_preview
    from swarmworld_env.scenarios import generate_world, load_scenario

    if out.suffix.lower() != ".png":
        raise InputError(f"--out {out}: should end in .png")
    scenario = load_scenario(source)
    image = draw_preview(scenario, generate_world(scenario, width, height, seed), seed)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        image.save(out)
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror}") from None
    typer.echo(f"Wrote {out}")


def _identity(scenario: "Scenario") -> dict[str, Any]:
    return {key: getattr(scenario, key) for key in ("id", "version", "name", "description", "hash")}


def _report(scenario: "Scenario", layout: "Layout") -> dict[str, Any]:
    resources = list(enumerate(scenario.resources.ids))[1:]
    return {
        **_identity(scenario),
        "terrain_counts": {
            id_: int((layout.terrain == code).sum()) for code, id_ in enumerate(scenario.terrains.ids)
        },
        "resource_mass": {
            id_: round(float(layout.mass[layout.resource == code].sum(dtype=float)), 3)
            for code, id_ in resources
        },
        "spawn_cells": int(layout.spawn_region.sum()),
        "facilities": [[x, y] for _, x, y in layout.facilities],
        "facility_ids": [scenario.facilities.ids[code] for code, _, _ in layout.facilities],
        "disturbance_centers": [list(center) for center in layout.disturbance_centers],
        "default_recipe": _default_recipe(scenario),
        "warnings": _warnings(scenario, layout),
    }


def _default_recipe(scenario: "Scenario") -> dict[str, Any] | None:
    if scenario.default_recipe is None:
        return None
    from swarmworld_env.engine.materials import evaluate_recipe

    result = evaluate_recipe(scenario, scenario.default_recipe.inputs, scenario.default_recipe.steps)
    return {
        "yield": float(result.yield_fraction),
        "utility": float(result.utility),
        "utility_gate": scenario.materials.utility_gate,
        "properties": dict(
            zip(scenario.property_labels.values(), map(float, result.properties), strict=True)
        ),
    }


def _warnings(scenario: "Scenario", layout: "Layout") -> list[str]:
    """What the format allows, but its author probably did not mean."""
    from swarmworld_env.scenarios import Facility, Terrain

    terrains, facilities, resources = (
        set(grid[layout.spawn_region].tolist()) for grid in (layout.terrain, layout.facility, layout.resource)
    )
    offered = {code for facility in facilities - {0} for code in scenario.facilities[facility].operations}
    workspaces = layout.spawn_region & ((layout.facility > 0) | (layout.terrain == Terrain.FOUNDRY))
    for terrain in set(layout.terrain[workspaces].tolist()):
        offered.update(scenario.terrains[terrain].operations)
    warnings = [
        f"agents can reach no {what} {id_}"
        for what, ids, present in (
            ("deposit of", scenario.resources.ids, resources | {0}),
            ("workspace for", scenario.operations.ids, offered),
        )
        for code, id_ in enumerate(ids)
        if code not in present
    ]
    if Facility.TESTER not in facilities and Terrain.TEST_FIELD not in terrains:
        warnings.append("agents can reach no place to test a batch")
    return warnings


def _as_text(report: dict[str, Any]) -> str:
    sites: dict[str, str] = {}
    for id_, (x, y) in zip(report["facility_ids"], report["facilities"], strict=True):
        sites[id_] = f"{sites.get(id_, '')}({x}, {y}) "
    recipe = dict(report["default_recipe"] or {})
    recipe.update(recipe.pop("properties", {}))
    tables = {
        "Terrain, in cells": report["terrain_counts"],
        "Deposits, by mass": {id_: f"{mass:.1f}" for id_, mass in report["resource_mass"].items()},
        "Facilities": sites,
        "Default recipe": {name: f"{value:.3f}" for name, value in recipe.items()},
    }
    lines = [
        "{name} {version} is valid at {width}x{height} with seed {seed}.".format(**report),
        f"Hash: {report['hash']}",
        "Disturbance centres: " + " ".join(f"({x}, {y})" for x, y in report["disturbance_centers"]),
    ]
    for title, rows in tables.items():
        if rows:
            lines += ["", title, *(f"  {name:<20} {value}".rstrip() for name, value in rows.items())]
    return "\n".join([*lines, *(f"Warning: {warning}" for warning in report["warnings"])])
