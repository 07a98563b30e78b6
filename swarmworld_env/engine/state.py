"""The rows that a world is made of.

Masses typed as integers are in `GRAMS`. A field named after a table holds a row of it, or `NONE`.
An id is that of the action which made the thing: see `schedule.action_id`.
"""

from typing import Annotated

from swarmworld_env.engine.codes import Account, Actuator, Flow, Op, Verb
from swarmworld_env.engine.constants import (
    CHANNELS,
    FEATURES,
    MAX_BATCHES,
    MAX_CITED,
    MAX_INSTRUCTIONS,
    MAX_STEPS,
    PROPERTIES,
    RESOURCES,
    ROLES,
    ROUTE,
    SERVICES,
    TERRAINS,
    WINDOW,
)
from swarmworld_env.engine.schema import F64, I16, I32, I64, U8, Array, Flag, Row

Masses = Annotated[Array, "i4", RESOURCES]
Services = Annotated[Array, "f8", SERVICES]
Geometry = Annotated[Array, "f8", CHANNELS]


class Recipe(Row):
    masses: Masses
    steps: U8
    operations: Annotated[Array, "u1", MAX_STEPS]
    intensities: Annotated[Array, "f8", MAX_STEPS]


class Command(Row):
    """The arguments that fit in a few bytes. References are ids, `LAST` or `NONE`."""

    verb: U8
    direction: U8
    resource: U8
    described: Flag  # all five design texts were given
    citations: U8
    instructions: U8
    x: I16
    y: I16
    amount: I32
    to: I32  # an agent's public index, or NOBODY
    artifact: I64
    batch: I64
    parent: I64  # a program's fingerprint
    reply_to: I64


class Action(Row):
    """One queued action. Both interfaces write these rows; the verb says which parts are read."""

    command: Command
    recipe: Recipe
    geometry: Geometry
    cited: Annotated[Array, "i8", MAX_CITED]  # evidence, publications or parent artifacts
    code: Annotated[Array, "u1", MAX_INSTRUCTIONS, 4]  # op, target, left, right
    constants: Annotated[Array, "i4", MAX_INSTRUCTIONS]


class Cell(Row):
    terrain: U8
    resource: U8
    facility: U8
    region: I32  # cells that can be walked between share a region; NONE is unwalkable
    deposit: I32
    depot: I32
    artifact: I32
    occupant: I32  # the first of the agents here, or NOBODY


class Deposit(Row):
    cell: I32
    mass: F64
    capacity: F64
    regrowth: F64


class Depot(Row):
    masses: Masses


class Agent(Row):
    row: I32
    index: I32  # the public number, which differs from `row` in an isolated member's world
    phase: I32
    present: Flag
    x: I16
    y: I16
    beside: I32  # the next agent on the same cell
    inventory: Masses
    energy: F64
    batches: Annotated[Array, "i4", MAX_BATCHES]  # newest first

    incoming: I16  # the length of a plan to commit on this tick, or -1
    head: I16
    length: I16
    busy: Flag
    period: I32  # the macroturn of the latest plan
    spent: I32  # actions planned in that macroturn

    route: Annotated[Array, "u1", ROUTE]
    route_next: U8
    route_length: U8

    last_artifact: I32
    last_program: I32
    last_evidence: I32
    last_message: I32
    last_publication: I32
    inbox: I32  # newest link to a message heard
    lessons: I32  # newest link to a lesson received
    sector: I32  # newest sector of the map
    sectors: I32
    landmarks: Annotated[Array, "i2", FEATURES, 2]  # x, y of a near known example; x is -1 if none


class Sector(Row):
    """What one agent has seen of one square of cells: one example of each feature, and when."""

    previous: I32
    x: I16
    y: I16
    cells: Annotated[Array, "u1", FEATURES]  # 1 + offset within the sector; 0 if never seen
    amounts: Annotated[Array, "u1", FEATURES]  # tenths
    ticks: Annotated[Array, "i4", FEATURES]


class Batch(Row):
    id: I64
    maker: I32
    recipe: Recipe
    fingerprint: I64
    progress: U8
    mass: I32
    tested: Flag
    links: I32  # the publications that it combines
    citations: I32
    basis: I32  # the evidence from which its maker knew this very recipe
    properties: Annotated[Array, "f8", PROPERTIES]
    state: Annotated[Array, "f8", 4]
    yield_fraction: F64
    utility: F64


class Instruction(Row):
    op: U8
    target: U8
    left: U8
    right: U8
    constant: I32


class Program(Row):
    fingerprint: I64
    behaviour: I64  # equal for programs that differ only where no actuator can tell
    start: I32
    length: I32
    author: I32
    tick: I32
    parent: I32
    depth: I32


class Body(Row):
    """All that an artifact's future depends on, besides its site and its program."""

    mass: I32
    geometry: Geometry
    properties: Annotated[Array, "f8", PROPERTIES]
    damage: F64  # from the weather
    wear: F64  # of its own making
    maturity: F64
    water: F64
    reserve: F64
    opening: F64
    storm: F64
    history: Annotated[Array, "u2", WINDOW, SERVICES]  # indexed by tick mod WINDOW


class Traits(Row):
    """Constants of a body, worked out once."""

    aptitudes: Services
    fill: F64
    size: F64
    fragility: F64
    water_capacity: F64
    reserve_capacity: F64


class Artifact(Row):
    id: I64
    builder: I32
    x: I16
    y: I16
    built: I32
    ended: I32
    alive: Flag
    batch: I32
    construction: I32
    program: I32
    installation: I32
    installed: I32
    body: Body
    traits: Traits
    totals: Annotated[Array, "i4", SERVICES]  # of `body.history`
    performance: F64
    eligible: Flag  # tested, useful and described, and not yet an invention
    driven: I32  # one more than the last tick on which its program moved anything
    invention: I32
    rival: I32  # the invention that it was last too close to


class Invention(Row):
    artifact: I32
    program: I32
    tick: I32
    design: I64
    novelty: F64
    services: Services


class Note(Row):
    id: I64
    kind: U8
    author: I32
    tick: I32
    x: I16
    y: I16
    to: I32
    artifact: I32
    batch: I32
    program: I32
    parent: I32  # the program that was forked
    basis: I32  # the evidence that this rests on, or the message that it answers
    links: I32  # what it cites, or who heard it
    citations: I32
    reused: I32  # the evidence from which its author already knew the program
    inert: Flag
    readings: Annotated[Array, "f4", 8]


class Link(Row):
    """One entry of a note's list. Deliveries to one agent also form a chain, newest first."""

    item: I32
    note: I32
    previous: I32


class Entry(Row):
    """A slot of the hash table of facts."""

    key: I64
    owner: I32  # the kind of fact and who holds it; 0 marks a free slot
    value: I32


class Event(Row):
    id: I64
    tick: I32
    agent: I32
    previous: I32  # the same agent's earlier event
    verb: U8
    outcome: U8
    resource: U8
    x: I16
    y: I16
    amount: I32
    to: I32
    batch: I32
    artifact: I32
    note: I32


class Score(Row):
    coverage: Services
    resilience: F64
    best: F64
    frontier: F64
    frontier_area: F64
    resilience_area: F64


class Sizes(Row):
    """Rows in use in each growing table."""

    artifacts: I32
    living: I32
    inventions: I32
    batches: I32
    programs: I32
    code: I32
    notes: I32
    links: I32
    facts: I32
    sectors: I32


class Header(Row):
    tick: I32
    turn: I32  # agents that have acted in this tick; above 0 only while a table is being enlarged
    sizes: Sizes
    deposits: I32
    last_publication: I32
    weather_start: I32
    weather_interval: I32
    weather_count: I32
    stations: I32  # a bit for each operation that some cell supports
    score: Score
    ledger: Annotated[Array, "f8", len(Account), len(Flow)]


class Journal(Row):
    """Bookkeeping that no rule reads."""

    events: I32
    attempts: Annotated[Array, "i8", len(Verb)]
    successes: Annotated[Array, "i8", len(Verb)]


class Strike(Row):
    """A disturbance and where it falls."""

    kind: I32
    x: I16
    y: I16


class FieldRule(Row):
    low: F64
    high: F64
    diffusion: F64
    decay: F64
    sources: Annotated[Array, "f4", TERRAINS]
    day_cycle: Flag
    still: Flag
    account: I32  # -1 if the ledger does not follow it
    scale: F64  # of the whole numbers in which its fluxes are summed


class DisturbanceRule(Row):
    terrain: I32  # -1 if it transforms none
    threshold: F64
    damage: F64
    resource_deltas: Annotated[Array, "f8", RESOURCES]


class Rules(Row):
    width: I32
    height: I32
    macroturn: I32
    plan_limit: I32
    queue_rows: I32
    inventory: I32
    harvest_rate: I32
    intensity: F64
    utility_gate: F64
    energy: Flag
    verbs: I64  # a bit for each permitted verb
    logged: I64  # a bit for each verb whose successes are logged
    logs_failures: Flag
    read_programs: Flag
    see_artifacts: Flag
    roles: Annotated[Array, "i4", ROLES]  # the field behind each of the first sensors
    walkable: Annotated[Array, "u1", TERRAINS]
    terrain_operations: Annotated[Array, "i4", TERRAINS]
    facility_operations: Annotated[Array, "i4", 7]
    composition: Annotated[Array, "f8", RESOURCES, 6]
    food: Annotated[Array, "f8", RESOURCES]


class Visit(Row):
    """A cell's part in a search."""

    stamp: I32
    distance: I32
    direction: U8


class Bench(Row):
    """Working space that holds nothing between rules."""

    stamp: I32
    registers: Annotated[Array, "f8", 16]
    symbols: Annotated[Array, "i8", 16 + len(Actuator)]
    sensors: Annotated[Array, "f8", 256]  # as many as a byte can name
    results: Annotated[Array, "f8", len(Op)]
    requests: Annotated[Array, "f8", len(Actuator)]
    work: Services
    rows: Annotated[Array, "i4", MAX_CITED]
