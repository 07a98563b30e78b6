"""The enumerations that stand for words inside the engine."""

from enum import IntEnum, auto

NONE = 0
"""No reference. Row 0 of every growing table is blank, so a zeroed record refers to nothing."""
LAST = -1
"""The newest such thing that the acting agent made."""
UNKNOWN = -2
"""A reference that can name nothing."""
NOBODY = -1
"""No agent. As the owner of a fact, it means the public archive."""


class Verb(IntEnum):
    WAIT = 0
    MOVE = auto()
    MOVE_TO = auto()
    INSPECT = auto()
    HARVEST = auto()
    DEPOSIT = auto()
    WITHDRAW = auto()
    FORMULATE = auto()
    PROCESS = auto()
    TEST = auto()
    BUILD = auto()
    REPAIR = auto()
    DISMANTLE = auto()
    INSTALL_PROGRAM = auto()
    FORK_PROGRAM = auto()
    MESSAGE = auto()
    PUBLISH = auto()
    TEACH = auto()
    TRADE = auto()
    CLAIM_TASK = auto()
    COMBINE_DESIGN = auto()
    METABOLIZE = auto()


MATTER_VERBS = (
    *(Verb.HARVEST, Verb.DEPOSIT, Verb.WITHDRAW, Verb.TRADE, Verb.METABOLIZE),
    *(Verb.FORMULATE, Verb.COMBINE_DESIGN, Verb.BUILD, Verb.REPAIR, Verb.DISMANTLE),
)
"""Provenance follows matter through these, so their successes are always logged."""


class Happening(IntEnum):
    """Events that no agent attempted. They share the `verb` column of the log."""

    DISTURBANCE = 64
    COLLAPSE = auto()
    INVENTION = auto()


class Outcome(IntEnum):
    """How an attempt ended. Everything above `UNDER_WAY` is a failure, and changed nothing."""

    OK = 0
    CUT_SHORT = auto()
    UNDER_WAY = auto()
    FORBIDDEN = auto()
    EXHAUSTED = auto()
    BLOCKED = auto()
    NO_PATH = auto()
    NOTHING_HERE = auto()
    NO_ROOM = auto()
    NOT_HELD = auto()
    TOO_LITTLE = auto()
    NO_DEPOT = auto()
    NOT_IN_DEPOT = auto()
    TOO_MANY_BATCHES = auto()
    NO_SUCH_STATION = auto()
    NO_BATCH = auto()
    WRONG_STATION = auto()
    ALREADY_FINISHED = auto()
    UNFINISHED = auto()
    NO_TESTER = auto()
    OCCUPIED = auto()
    TOO_THIN = auto()
    UNKNOWN_PARENT = auto()
    OUT_OF_REACH = auto()
    UNDAMAGED = auto()
    NOTHING_TO_SPEND = auto()
    UNKNOWN_PROGRAM = auto()
    SAME_PROGRAM = auto()
    NOT_NEARBY = auto()
    UNKNOWN_MESSAGE = auto()
    NOT_OWNED = auto()
    UNKNOWN_PUBLICATION = auto()
    ONE_AUTHOR = auto()
    NOT_FOOD = auto()


class Direction(IntEnum):
    NORTH = 0
    EAST = auto()
    SOUTH = auto()
    WEST = auto()


class NoteKind(IntEnum):
    """Kinds of record with an id. Those up to `INSTALLATION` are citable evidence."""

    OBSERVATION = 0
    INSPECTION = auto()
    TEST = auto()
    CONSTRUCTION = auto()
    INSTALLATION = auto()
    MESSAGE = auto()
    PUBLICATION = auto()
    LESSON = auto()
    CLAIM = auto()
    FULFILMENT = auto()


class Fact(IntEnum):
    """What an entry of a world's hash table says."""

    NOTE_ID = 1
    PROGRAM_ID = auto()
    DESIGN_VALIDATED = auto()
    OWNS_EVIDENCE = auto()
    KNOWS_ARTIFACT = auto()
    KNOWS_PROGRAM = auto()
    KNOWS_RECIPE = auto()
    KNOWS_TEST = auto()
    MAPPED_SECTOR = auto()


class Op(IntEnum):
    SENSE = 0
    CONST = auto()
    COPY = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    MIN = auto()
    MAX = auto()
    LT = auto()
    GT = auto()
    ACTUATE = auto()


class Sensor(IntEnum):
    """The five compulsory fields, the artifact's state, its material. Further fields follow `QUALITY`."""

    TEMPERATURE = 0
    SOLAR = auto()
    MOISTURE = auto()
    NUTRIENTS = auto()
    CONTAMINATION = auto()
    HEALTH = auto()
    MATURITY = auto()
    STORED_WATER = auto()
    RESERVE = auto()
    OPENING = auto()
    STORM = auto()
    STIFFNESS = auto()
    TOUGHNESS = auto()
    PERMEABILITY = auto()
    ADHESION = auto()
    HEALING = auto()
    RESPONSIVENESS = auto()
    DEGRADATION = auto()
    QUALITY = auto()


class Actuator(IntEnum):
    COLLECT_WATER = 0
    REMOVE_CONTAMINATION = auto()
    HEAL = auto()
    GROW = auto()
    EMIT_SIGNAL = auto()
    SET_OPENING = auto()


class Account(IntEnum):
    """A stock that the ledger follows."""

    DEPOSITS = 0
    CARRIED = auto()
    DEPOTS = auto()
    BATCHES = auto()
    STRUCTURES = auto()
    GROUND_WATER = auto()
    STORED_WATER = auto()
    CONTAMINATION = auto()
    NUTRIENTS = auto()
    RESERVE = auto()
    ENERGY = auto()


class Flow(IntEnum):
    """Why a stock changed."""

    INITIAL = 0
    HARVEST = auto()
    TRANSFER = auto()
    PROCESSING_LOSS = auto()
    SAMPLE = auto()
    REPAIR = auto()
    WASTE = auto()
    METABOLISM = auto()
    LABOUR = auto()
    REGROWTH = auto()
    SOURCES = auto()
    DECAY = auto()
    CLIPPING = auto()
    DISTURBANCE = auto()
    ACTUATION = auto()
    RELEASE = auto()
    TRANSPIRATION = auto()
    CHARGE = auto()


class Feature(IntEnum):
    """Where each kind of thing starts in the slots of an agent's map and landmarks."""

    TERRAIN = 0
    RESOURCE = 9
    FACILITY = 18
    ARTIFACT = 25
