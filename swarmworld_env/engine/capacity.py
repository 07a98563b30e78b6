"""How much room the growing tables need before the next part of a tick."""

from swarmworld_env.engine.constants import LESSON_DEPTH, MAX_CITED, MAX_INSTRUCTIONS
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.world import World

GROWING = (
    "artifacts",
    "living",
    "inventions",
    "batches",
    "programs",
    "code",
    "notes",
    "links",
    "facts",
    "sectors",
    "events",
)
_LESSON = MAX_CITED * LESSON_DEPTH


@rule
def demand(world: World) -> tuple[int, ...]:
    """The rows that each of GROWING needs for any one action, or for the artifacts' part of the tick."""
    sizes = world.header.sizes
    living = int(sizes.living) + 1
    return (
        int(sizes.artifacts) + 1,
        living,
        int(sizes.inventions) + living,
        int(sizes.batches) + 1,
        int(sizes.programs) + 1,
        int(sizes.code) + MAX_INSTRUCTIONS,
        int(sizes.notes) + 2,
        int(sizes.links) + len(world.agents) + _LESSON + 1,
        (int(sizes.facts) + living + 5 * _LESSON) * 3 // 2,
        int(sizes.sectors) + 4,
        int(world.journal.events) + living + 3,
    )


@rule
def capacity(world: World) -> tuple[int, ...]:
    return (
        len(world.artifacts),
        len(world.living),
        len(world.inventions),
        len(world.batches),
        len(world.programs),
        len(world.code),
        len(world.notes),
        len(world.links),
        len(world.facts),
        len(world.sectors),
        len(world.events),
    )


@rule
def has_room(world: World) -> bool:
    needed, held = demand(world), capacity(world)
    roomy = True
    for table in range(len(GROWING)):
        roomy &= needed[table] <= held[table]
    return roomy
