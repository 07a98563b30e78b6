"""From a live world to a portfolio, and from a portfolio to worlds with no agents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from swarmworld_env.config import Config
from swarmworld_env.engine import setup
from swarmworld_env.engine.constants import GRAMS, SERVICES
from swarmworld_env.engine.contract import Contract
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.setup import blank, grams
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.portfolio import FrozenArtifact, Portfolio
from swarmworld_env.records.archive import Records
from swarmworld_env.records.programs import Assembler
from swarmworld_env.records.reader import Reader, fields_of
from swarmworld_env.scenarios import Layout, draw_weather

_STATE = ("damage", "wear", "maturity", "water", "reserve", "opening", "storm")
_INSTRUCTION = ("op", "target", "left", "right", "constant")
_SEEDS_AT_ONCE = 8


def freeze(records: Records, config: Config, seed: int) -> Portfolio:
    simulation, grid = records.readers[0].simulation, (config.height, config.width)
    worlds = [reader.world for reader in records.readers]
    cells, deposits = simulation.tables["cells"][worlds[0]], simulation.tables["deposits"]
    ground = {name: cells[name].reshape(grid).copy() for name in ("terrain", "resource", "facility")}
    ground |= {
        name: deposits[name][worlds[0], cells["deposit"]].reshape(grid) for name in ("capacity", "regrowth")
    }
    ground["mass"] = deposits["mass"][worlds][:, cells["deposit"]].reshape(-1, *grid)
    ground["fields"] = simulation.tables["fields"][worlds].reshape(len(worlds), -1, *grid)
    artifacts = tuple(
        one for member, reader in enumerate(records.readers) for one in _live_artifacts(reader, member)
    )
    # The scenario travels whole, and its path on this machine is nobody else's business.
    stored = Config.of(**config.stored() | {"scenario": simulation.scenario.id})
    return Portfolio(stored, simulation.scenario, seed, simulation.tick, artifacts, ground)


def _live_artifacts(reader: Reader, member: int) -> Iterator[FrozenArtifact]:
    bodies = reader.column("artifacts", "body")
    for row in reader.simulation.used("living", reader.world).tolist():
        artifact, body = reader.row("artifacts", row), fields_of(bodies, row)
        yield FrozenArtifact(
            id=reader.artifact_id(row),
            member=member,
            x=artifact["x"],
            y=artifact["y"],
            built=artifact["built"],
            invention=bool(artifact["invention"]),
            design=reader.design(row),
            recipe=reader.recipe(artifact["batch"]),
            program=reader.listing(artifact["program"]).lines if artifact["program"] else None,
            mass=body["mass"] / GRAMS,
            properties=body["properties"].tolist(),
            history=body["history"].tolist(),
            **{name: body[name] for name in _STATE},
        )


def thaw(
    portfolio: Portfolio,
    seeds: Sequence[int],
    ticks: int,
    member: int = 0,
    artifacts: Sequence[FrozenArtifact] | None = None,
) -> Simulation:
    """One member's world, copied once for each weather seed, ready to run for `ticks` with no agents.

    Each kind of disturbance fires once, evenly spaced. Row i + 1 of the artifact table is `artifacts[i]`,
    which defaults to the member's own. `tables["series"]` collects each tick's coverage, at tick mod `ticks`.
    """
    scenario, ground, kinds = portfolio.scenario, portfolio.ground, len(portfolio.scenario.disturbances)
    settings = replace(portfolio.config.settings(), n_agents=0, contract=Contract())
    if artifacts is None:
        artifacts = [artifact for artifact in portfolio.artifacts if artifact.member == member]
    walkable = np.array([terrain.walkable for terrain in scenario.terrains])[ground["terrain"]]
    layout = Layout(
        **{name: ground[name] for name in ("terrain", "resource", "facility", "capacity", "regrowth")},
        mass=ground["mass"][member],
        fields=ground["fields"][member].astype(np.float32),
        walkable=walkable,
        spawn_region=walkable,
        disturbance_centers=[(0, 0)],
        facilities=[],
    )
    tables = setup.land_tables(scenario, settings, [layout]) | _artifact_tables(
        artifacts, Assembler(scenario)
    )
    header = tables["header"]
    header["tick"], header["weather_count"] = portfolio.tick, kinds
    header["weather_interval"] = max(1, ticks // (kinds + 1))
    header["weather_start"] = portfolio.tick + header["weather_interval"]
    tables = {name: setup.repeat(table, len(seeds)) for name, table in tables.items()}
    tables["series"] = blank("series", len(seeds), ticks, SERVICES)
    for weather, seed in zip(tables["weather"], seeds, strict=True):
        centers, order = draw_weather(walkable, kinds, seed)
        setup.set_weather(weather, order, centers)
    simulation = Simulation(
        scenario, settings, tables | setup.agent_tables(settings, np.zeros((len(seeds), 0), int))
    )
    sizes = simulation.tables["header"]["sizes"]
    sizes["programs"], sizes["code"] = len(artifacts) + 1, tables["code"].shape[1]
    simulation.begin(len(artifacts))
    return simulation


def thaw_for_scoring(
    portfolio: Portfolio, seeds: Sequence[int], ticks: int, member: int, artifacts: Sequence[FrozenArtifact]
) -> Iterator[tuple[slice, Simulation]]:
    """As `thaw`, a few seeds at a time, each with its place in `seeds`. With no artifacts there are none."""
    for first in range(0, len(seeds) if artifacts else 0, _SEEDS_AT_ONCE):
        some = slice(first, first + _SEEDS_AT_ONCE)
        simulation = thaw(portfolio, seeds[some], ticks, member, artifacts)
        # Regrowth and the fields' ledger take half the time, and change no score.
        simulation.tables["header"]["deposits"] = 1
        simulation.tables["field_rules"]["account"] = -1
        yield some, simulation


def _artifact_tables(artifacts: Sequence[FrozenArtifact], assembler: Assembler) -> dict[str, Array]:
    tables = {name: blank(name, 1, len(artifacts) + 1) for name in ("artifacts", "living", "programs")}
    listings = [assembler.assemble(artifact.program or ()) for artifact in artifacts]
    instructions = np.array([row for listing in listings for row in listing], int).reshape(
        -1, len(_INSTRUCTION)
    )
    tables["code"] = blank("code", 1, len(instructions))
    for name, column in zip(_INSTRUCTION, instructions.T, strict=True):
        tables["code"][name] = column
    if not artifacts:
        return tables
    rows, programs = tables["artifacts"][0, 1:], tables["programs"][0, 1:]
    programs["length"] = [len(listing) for listing in listings]
    programs["start"] = programs["length"].cumsum() - programs["length"]
    rows["program"], rows["installed"] = np.arange(len(artifacts)) + 1, -1
    for name in ("x", "y", "built"):
        rows[name] = [getattr(artifact, name) for artifact in artifacts]
    for name in (*_STATE, "properties", "history"):
        rows["body"][name] = [getattr(artifact, name) for artifact in artifacts]
    rows["body"]["mass"] = [grams(artifact.mass) for artifact in artifacts]
    rows["body"]["geometry"] = [tuple(vars(artifact.design.geometry).values()) for artifact in artifacts]
    rows["totals"] = rows["body"]["history"].sum(axis=1)
    return tables
