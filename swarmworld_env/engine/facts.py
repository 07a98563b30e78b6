"""One hash table per world, for everything sparse: ids, who knows what, and who has mapped where."""

from swarmworld_env.engine.codes import NOBODY, NONE, Fact
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.prefetch import prefetch
from swarmworld_env.engine.schema import Table
from swarmworld_env.engine.state import Entry
from swarmworld_env.engine.world import World

_MULTIPLIER = 0x2545F4914F6CDD1D
_MASK = (1 << 62) - 1


@rule
def mix(fingerprint: int, value: int) -> int:
    """Fold a number into a positive fingerprint. The mask makes Python and machine integers agree."""
    mixed = ((int(fingerprint) ^ int(value)) * _MULTIPLIER + 1) & _MASK
    return mixed ^ (mixed >> 31)


@rule
def _home(facts: Table[Entry], owner: int, key: int) -> int:
    return mix(mix(owner, 0), key) & (len(facts) - 1)


@rule
def _slot(facts: Table[Entry], owner: int, key: int) -> Entry:
    """The entry for this owner and key, or the free one where it belongs."""
    mask = len(facts) - 1
    slot = _home(facts, owner, key)
    while facts[slot].owner != NONE and (facts[slot].owner != owner or facts[slot].key != key):
        slot = (slot + 1) & mask
    return facts[slot]


@rule
def _owner(fact: Fact, holder: int) -> int:
    return (int(holder) - NOBODY) * 16 + fact


@rule
def recall(world: World, fact: Fact, holder: int, key: int) -> int:
    """The row stored under this fact, or NONE."""
    return int(_slot(world.facts, _owner(fact, holder), key).value)


@rule
def expect(world: World, fact: Fact, holder: int, key: int) -> None:
    """Hint that this fact will soon be looked up. In a long episode the table outgrows every cache."""
    prefetch(world.facts[_home(world.facts, _owner(fact, holder), key)])


@rule
def record(world: World, fact: Fact, holder: int, key: int, row: int) -> None:
    """Store a fact. The first row stored under it stays."""
    owner = _owner(fact, holder)
    entry = _slot(world.facts, owner, key)
    if entry.owner == NONE:
        entry.owner = owner
        entry.key = key
        entry.value = row
        world.header.sizes.facts += 1


@kernel
def rehash(old: Table[Entry], new: Table[Entry]) -> None:
    for slot in range(len(old)):
        if old[slot].owner != NONE:
            entry = _slot(new, int(old[slot].owner), old[slot].key)
            entry.owner = old[slot].owner
            entry.key = old[slot].key
            entry.value = old[slot].value
