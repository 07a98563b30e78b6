"""What an agent holds, sees and has mapped: the part of the report that needs no ranking."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from swarmworld_env.engine.constants import SECTOR
from swarmworld_env.policies.llm.dialogue import quote
from swarmworld_env.policies.llm.lattice import wording
from swarmworld_env.policies.llm.lattice.wording import number
from swarmworld_env.view import View
from swarmworld_env.view_parts import Cell

_NEAREST = 3  # examples of each thing on the map
_RICHEST = 4  # cells of each resource in sight
_NEIGHBOURS = 12
_UNEXPLORED = 10
_WINDOW = SECTOR  # how far from the agent unwalkable cells are spelt out


def steps(view: View, place: Any) -> int:
    return int(abs(place.x - view.x) + abs(place.y - view.y))


def you(view: View) -> Iterator[str]:
    here = view.here
    lying = f", with {_lying(here)} {here.resource} to harvest" if here.resource else ""
    facility = f", at the {here.facility}" if here.facility else ""
    yield f"You are {view.agent} at {_at(view)} on {here.terrain}{facility}{lying}. It is tick {view.tick}."
    if view.error:
        yield f"Your last answer was refused, so you did nothing: {quote(view.error)}"
    room = round(view.briefing.inventory - sum(view.inventory.values()), 3)
    yield f"You carry: {wording.masses(view.inventory)}; room for {room} more."
    if view.energy is not None:
        yield f"Energy: {number(view.energy, 3)} of 1. Actions spend it."
    yield from map(wording.batch, view.batches)
    if view.depot:
        yield f"In the depot here: {wording.masses(view.depot)}."
    yield f"Could succeed as your very first action: {' '.join(view.legal)}."


def notes(view: View) -> Iterator[str]:
    for name, value in view.research_state or ():
        if value:
            yield f"{name}: {quote(value if isinstance(value, str) else ' '.join(value))}"


def last_plan(view: View) -> Iterator[str]:
    yield from map(wording.attempt, view.outcomes)
    if view.queue:
        verbs = " ".join(action.verb for action in view.queue)
        yield f"Time ran out before these finished, and your new plan replaces them: {verbs}"


def sight(view: View) -> Iterator[str]:
    cells = sorted(view.cells, key=lambda cell: steps(view, cell))
    for resource, found in _grouped((cell for cell in cells if cell.mass >= 0.1), lambda cell: cell.resource):
        richest = sorted(found, key=lambda cell: -cell.mass)[:_RICHEST]
        yield f"{resource} on {len(found)} cells, most at: " + ", ".join(
            f"{_at(c)} {_lying(c)}" for c in richest
        )
    for facility, found in _grouped(cells, lambda cell: cell.facility):
        yield f"{facility} at {' '.join(map(_at, found[:_NEAREST]))}"
    terrains = _grouped(cells, lambda cell: cell.terrain)
    yield "Nearest cell of each terrain: " + ", ".join(f"{name} {_at(found[0])}" for name, found in terrains)
    ground = [cell for cell in cells if cell.walkable] or cells
    for index, field in enumerate(view.briefing.fields):
        levels = [cell.fields[index] for cell in ground]
        ends = (ground[levels.index(pick(levels))] for pick in (min, max))
        spread = " to ".join(f"{number(cell.fields[index])} at {_at(cell)}" for cell in ends)
        yield f"{field.name} here {number(view.here.fields[index])}" + f", from {spread}" * (
            max(levels) - min(levels) > 0.02
        )
    if agents := sorted(view.agents, key=lambda agent: steps(view, agent)):
        more = f" and {len(agents) - _NEIGHBOURS} more" * (len(agents) > _NEIGHBOURS)
        yield "Agents: " + ", ".join(f"{agent.id} {_at(agent)}" for agent in agents[:_NEIGHBOURS]) + more
    if view.artifacts:
        yield f"Cells that hold an artifact: {''.join(map(_at, view.artifacts))}"


def memory_map(view: View) -> Iterator[str]:
    in_sight = {(seen.x, seen.y) for seen in view.artifacts}
    known = sorted(
        (one for one in view.map if one.kind != "artifact" or (one.x, one.y) not in in_sight),
        # The nearest deposits are the first to be stripped, and would hide those worth the walk.
        key=lambda one: (
            one.kind == "resource" and one.amount < view.briefing.min_recipe_mass,
            steps(view, one),
        ),
    )
    for kind in ("facility", "resource", "terrain", "artifact"):
        for name, found in _grouped((one for one in known if one.kind == kind), lambda one: one.name):
            amounts = (f" {one.amount} t{one.tick}" * (kind == "resource") for one in found)
            shown = found[: 1 if kind == "terrain" else _NEAREST]
            places = (_at(one) + amount for one, amount in zip(shown, amounts, strict=False))
            yield f"{'Some artifacts out of sight' if kind == 'artifact' else name}: {', '.join(places)}"
    if targets := _unexplored(view):
        yield f"Walkable cells in squares you have never seen, nearest first: {' '.join(targets)}"
    if blocked := _blocked(view):
        yield f"Unwalkable cells near you: {blocked}"


def _unexplored(view: View) -> list[str]:
    """In each of the nearest unseen squares, the walkable cell closest to its centre."""
    seen = {(sighting.x // SECTOR, sighting.y // SECTOR) for sighting in view.map}
    column, row, reach = view.x // SECTOR, view.y // SECTOR, 12
    targets = []
    for j in range(max(0, row - reach), min(row + reach, math.ceil(view.briefing.height / SECTOR))):
        for i in range(max(0, column - reach), min(column + reach, math.ceil(view.briefing.width / SECTOR))):
            if (i, j) not in seen:
                targets.append((abs((i + 0.5) * SECTOR - view.x) + abs((j + 0.5) * SECTOR - view.y), i, j))
    found: list[str] = []
    for _, i, j in sorted(targets):
        ys, xs = view.walkable[j * SECTOR : (j + 1) * SECTOR, i * SECTOR : (i + 1) * SECTOR].nonzero()
        if len(xs) > SECTOR:
            best = np.argmin(abs(xs - SECTOR // 2) + abs(ys - SECTOR // 2))
            found.append(f"({i * SECTOR + xs[best]},{j * SECTOR + ys[best]})")
        if len(found) == _UNEXPLORED:
            break
    return found


def _blocked(view: View) -> str:
    """Such as `y0-3 x5-9`, with equal rows merged."""
    west, north = max(0, view.x - _WINDOW), max(0, view.y - _WINDOW)
    window = ~view.walkable[north : view.y + _WINDOW + 1, west : view.x + _WINDOW + 1]
    edges = np.diff(window, axis=1, prepend=False, append=False)
    runs = []
    for bounds, rows in groupby(range(len(window)), lambda y: (edges[y].nonzero()[0] + west).tolist()):
        ys = [north + y for y in rows]
        if spans := [_span(first, after - 1) for first, after in zip(bounds[::2], bounds[1::2], strict=True)]:
            runs.append(f"y{_span(ys[0], ys[-1])} x{','.join(spans)}")
    return "; ".join(runs)


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def _at(place: Any) -> str:
    return f"({place.x},{place.y})"


def _lying(cell: Cell) -> float:
    """Rounded down, so that a plan which counts on harvesting it all is not short."""
    return math.floor(cell.mass * 10) / 10


def _grouped(items: Iterable[Any], name_of: Callable[[Any], str | None]) -> Iterable[tuple[str, list[Any]]]:
    groups = defaultdict(list)
    for item in items:
        if name := name_of(item):
            groups[name].append(item)
    return groups.items()
