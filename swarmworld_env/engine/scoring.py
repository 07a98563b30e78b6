"""The endpoint formulas."""

import math

from swarmworld_env.engine.codes import NOBODY, NONE, Fact
from swarmworld_env.engine.constants import (
    CHANNELS,
    LEADING_WEIGHT,
    MICRO,
    NOVELTY_GATE,
    PERFORMANCE_GATE,
    SERVICE_UNIT,
    SERVICES,
    WINDOW,
)
from swarmworld_env.engine.facts import mix, recall, record
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.schema import Array, Table
from swarmworld_env.engine.state import Artifact, Score
from swarmworld_env.engine.world import World, Worlds, world_at

PER_TOTAL = 1.0 / (WINDOW * SERVICE_UNIT)


@rule
def service(artifact: Artifact, slot: int) -> float:
    """The service's mean over the window."""
    return float(artifact.totals[slot] * PER_TOTAL)


@rule
def performance(services: Array) -> float:
    highest, second = 0.0, 0.0
    for slot in range(SERVICES):
        second = max(second, min(highest, float(services[slot])))
        highest = max(highest, float(services[slot]))
    return LEADING_WEIGHT * highest + (1.0 - LEADING_WEIGHT) * second


@rule
def balanced_coverage(coverage: Array) -> float:
    """mean × (0.5 + 0.5 × min / mean), which needs no special case for an empty portfolio."""
    summed, least = 0.0, 1.0
    for slot in range(SERVICES):
        summed += coverage[slot]
        least = min(least, coverage[slot])
    return 0.5 * (summed / SERVICES + least)


@rule
def separation(services: Array, others: Array) -> float:
    squares = 0.0
    for slot in range(SERVICES):
        gap = services[slot] - others[slot]
        squares += gap * gap
    return math.sqrt(squares / SERVICES)


@rule
def tally(score: Score) -> None:
    """Add a tick to the areas, given the score's present coverage and best performance."""
    frontier = max(score.frontier, score.best)
    score.frontier_area += 0.5 * (score.frontier + frontier)
    score.frontier = frontier
    score.resilience = balanced_coverage(score.coverage)
    score.resilience_area += score.resilience


@rule
def is_candidate(world: World, artifact: Artifact) -> bool:
    """Whether it passes every gate but novelty and uniqueness, with its present program at work."""
    return (
        artifact.eligible
        and artifact.performance >= PERFORMANCE_GATE
        and artifact.driven > max(0, world.header.tick + 1 - WINDOW)
    )


@rule
def validate(world: World, row: int) -> bool:
    """Grant a candidate the status of invention, if it is novel and its design has not had it."""
    artifact, sizes, services = world.artifacts[row], world.header.sizes, world.bench.work
    for slot in range(SERVICES):
        services[slot] = service(artifact, slot)
    if separation(services, world.inventions[artifact.rival].services) < NOVELTY_GATE:
        return False
    design = mix(world.batches[artifact.batch].fingerprint, world.programs[artifact.program].behaviour)
    for channel in range(CHANNELS):
        design = mix(design, int(artifact.body.geometry[channel] * MICRO + 0.5))
    if recall(world, Fact.DESIGN_VALIDATED, NOBODY, design) != NONE:
        return False
    novelty = 1.0
    for earlier in range(sizes.inventions):  # the blank first row is the zero vector
        novelty = min(novelty, separation(services, world.inventions[earlier].services))
        if novelty < NOVELTY_GATE:
            artifact.rival = earlier
            return False
    invention = world.inventions[sizes.inventions]
    invention.artifact, invention.program, invention.tick = row, artifact.program, world.header.tick
    invention.design, invention.novelty = design, novelty
    for slot in range(SERVICES):
        invention.services[slot] = services[slot]
    artifact.invention, artifact.eligible = sizes.inventions, False
    record(world, Fact.DESIGN_VALIDATED, NOBODY, design, int(sizes.inventions))
    sizes.inventions += 1
    return True


@kernel
def pool(worlds: Worlds, pooled: Table[Score]) -> None:
    """Score one tick of each society of isolated members as if their worlds were one."""
    members = len(worlds) // len(pooled)
    for society in range(len(pooled)):
        score = pooled[society]
        for member in range(members):
            own = world_at(worlds, society * members + member).header.score
            score.best = max(own.best, score.best if member else 0.0)
            for slot in range(SERVICES):
                score.coverage[slot] = max(own.coverage[slot], score.coverage[slot] if member else 0.0)
        tally(score)


@kernel
def balance(coverage: Array, balanced: Array) -> None:
    """Balanced coverage for each row of [n, service]."""
    for row in range(len(coverage)):
        balanced[row] = balanced_coverage(coverage[row])
