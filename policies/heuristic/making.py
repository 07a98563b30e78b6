"""The stages of a project as actions: gather, formulate, process, test, build.

Each stage starts from what the view shows, so an outing that was cut short or went wrong is simply resumed.
A stage returns whether the outing can go on to the next.
"""

from collections.abc import Sequence
from random import Random

from swarmworld_env.policies.heuristic import recipes
from swarmworld_env.policies.heuristic.atlas import Atlas
from swarmworld_env.policies.heuristic.controllers import Lines
from swarmworld_env.policies.heuristic.outing import Outing, Point, rounded_down, steps_between
from swarmworld_env.policies.heuristic.projects import PATIENCE, Project
from swarmworld_env.records.designs import MAX_MASS
from swarmworld_env.records.entries import Listing
from swarmworld_env.records.programs import program_id
from swarmworld_env.view import View

ENOUGH = 0.7
"""The part of an input that makes another trip for it not worth while."""
SPARE = 1.3
"""Harvesting takes less time than walking, so a little extra is taken, for repairs and for others."""


def explore(view: View, outing: Outing, atlas: Atlas) -> None:
    for waypoint in atlas.route(view, outing.position):
        outing.walk(waypoint)
        if not outing.open:
            return
        outing.do("inspect")


def shortfall(project: Project, outing: Outing) -> dict[str, float]:
    wanted = {resource: share * project.mass for resource, share in project.formula.shares.items()}
    return {
        resource: mass - outing.held.get(resource, 0)
        for resource, mass in wanted.items()
        if outing.held.get(resource, 0) < ENOUGH * mass
    }


def _portions(project: Project, outing: Outing) -> dict[str, float]:
    """The recipe's masses: in its proportions if the agent has enough, and otherwise what there is."""
    shares, held = project.formula.shares, outing.held
    scale = min(project.mass, *(held.get(resource, 0) / share for resource, share in shares.items()))
    if shortfall(project, outing):
        scale = project.mass
    masses = {name: rounded_down(min(scale * share, held.get(name, 0))) for name, share in shares.items()}
    return {resource: mass for resource, mass in masses.items() if mass > 0}


def gather(view: View, outing: Outing, project: Project, atlas: Atlas) -> bool:
    """Harvest the lacking inputs, nearest first. Back at a station, or out of patience, less will do."""
    may_settle = project.setbacks > PATIENCE or view.position in atlas.stations
    if may_settle and sum(_portions(project, outing).values()) >= project.mass / 2:
        return True
    while outing.open and outing.room >= 0.1 and (lacking := shortfall(project, outing)):
        start = outing.position
        sources = [
            (at, name)
            for name, mass in lacking.items()
            if (at := atlas.forager.source(view, name, start, mass))
        ]
        if not sources:
            break
        at, resource = min(sources, key=lambda source: steps_between(start, source[0]))
        extra = max(0.0, outing.room - sum(lacking.values())) / len(lacking)
        wanted = min(lacking[resource] * SPARE, lacking[resource] + extra, outing.room, MAX_MASS)
        atlas.forager.fetch(view, outing, resource, at, wanted)
        if outing.ticks_left < 3 * outing.actions_left:  # time will run out before the actions do
            outing.do("inspect")
    return outing.open


def reach_station(view: View, outing: Outing, project: Project, atlas: Atlas, rng: Random) -> bool:
    """Go to the first step's station. Steps that the agent knows no place for give way to others."""
    if not all(atlas.station(view, operation, outing.position) for operation, _ in project.formula.steps):
        project.formula = recipes.with_operations(project.formula, atlas.workable() or atlas.operations, rng)
    if station := atlas.station(view, project.formula.steps[0][0], outing.position):
        outing.walk(station.tip.at)
    else:
        explore(view, outing, atlas)
    return station is not None and outing.open


def formulate(view: View, outing: Outing, project: Project) -> bool:
    masses = _portions(project, outing)
    if round(sum(masses.values()), 2) < view.briefing.min_recipe_mass:
        project.give_up()
        return False
    recipe = project.formula.written(masses)
    if project.publications:
        outing.do("combine_design", publications=project.publications, recipe=recipe)
    else:
        outing.do("formulate", recipe=recipe)
    for resource, mass in masses.items():
        outing.gain(resource, -mass)
    return outing.open


def process(view: View, outing: Outing, operations: Sequence[str], atlas: Atlas) -> bool:
    supported: tuple[str, ...] = ()
    for operation in operations:
        if operation in supported:
            continue
        station = atlas.station(view, operation, outing.position)
        if station is None:
            explore(view, outing, atlas)
            return False
        outing.walk(station.tip.at)
        outing.do("process")
        supported = station.operations
    return outing.open


def test(view: View, outing: Outing, project: Project, atlas: Atlas) -> bool:
    """An agent that has searched for a tester in vain builds untested."""
    if station := atlas.station(view, None, outing.position):
        outing.walk(station.tip.at)
        outing.do("test")
    elif project.searches < PATIENCE:
        project.searches += 1
        explore(view, outing, atlas)
        return False
    return outing.open


def build(view: View, outing: Outing, project: Project, site: Point) -> None:
    """Where forks are allowed, a varied program is installed as one, so that its lineage is on record."""
    outing.walk(site)
    parent = project.forked_from if view.briefing.contract.forking and outing.actions_left > 1 else None
    model = project.model
    outing.do(
        "build",
        design=project.design(),
        program=parent.lines if parent else project.program,
        parents=[model.id] if model and model.studied is not None else None,
    )
    if parent and parent.lines != project.program:
        # Were the build to fail, "last" would be an older artifact, and as a rule out of reach.
        reprogram(view, outing, "last", project.program, parent)


def reprogram(view: View, outing: Outing, artifact: str, program: Lines, parent: Listing | None) -> None:
    if parent and view.briefing.contract.forking and program_id(program) != parent.id:
        outing.do("fork_program", artifact=artifact, parent=parent.id, program=program)
    else:
        outing.do("install_program", artifact=artifact, program=program)
