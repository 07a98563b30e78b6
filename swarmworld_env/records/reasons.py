"""What an agent is told about each attempt."""

from swarmworld_env.engine.codes import Outcome, Verb
from swarmworld_env.engine.constants import GRAMS, MAX_BATCHES, MIN_FORMULATED, REPAIR_MASS, SPEECH

FAILURES = {
    Outcome.FORBIDDEN: "this verb is not permitted in this world",
    Outcome.EXHAUSTED: "you have no energy; only wait, harvest and metabolize work until you metabolize",
    Outcome.BLOCKED: "that cell is unwalkable or off the map",
    Outcome.NO_PATH: "no walkable path leads to that cell",
    Outcome.NOTHING_HERE: "there is nothing to harvest on this cell",
    Outcome.NO_ROOM: "the inventory that would receive it has too little room",
    Outcome.NOT_HELD: "you do not hold that much of every resource named",
    Outcome.TOO_LITTLE: f"the least amount is {1 / GRAMS}, and the least recipe {MIN_FORMULATED / GRAMS}",
    Outcome.NO_DEPOT: "there is no depot here; every workspace cell has one",
    Outcome.NOT_IN_DEPOT: "this depot does not hold that much of the resource",
    Outcome.TOO_MANY_BATCHES: f"you already hold {MAX_BATCHES} batches; finish one and build with it first",
    Outcome.NO_SUCH_STATION: "no place in this world performs one of the recipe's operations",
    Outcome.NO_BATCH: "you hold no such batch",
    Outcome.WRONG_STATION: "this cell does not support the batch's next step, {operation}",
    Outcome.ALREADY_FINISHED: "the batch has no steps left; test it or build with it",
    Outcome.UNFINISHED: "the batch has steps left; process it first",
    Outcome.NO_TESTER: "this cell has no tester and is no test ground",
    Outcome.OCCUPIED: "an artifact already stands on this cell",
    Outcome.TOO_THIN: "this geometry needs a batch of at least {mass}; use less area or fewer layers",
    Outcome.UNKNOWN_PARENT: "a parent is not an artifact that you built, inspected or were shown evidence of",
    Outcome.OUT_OF_REACH: "no such artifact is on your cell or next to it",
    Outcome.UNDAMAGED: "the artifact is at full health",
    Outcome.NOTHING_TO_SPEND: f"repair needs {REPAIR_MASS / GRAMS} of a resource, or the artifact's reserve",
    Outcome.UNKNOWN_PROGRAM: "you do not know that program; write, inspect, read or be taught it first",
    Outcome.SAME_PROGRAM: "a fork must differ from its parent; use install_program to reuse it",
    Outcome.NOT_NEARBY: f"that agent must be next to you to trade, and otherwise within {SPEECH} cells",
    Outcome.UNKNOWN_MESSAGE: "reply_to names no message that you heard or sent",
    Outcome.NOT_OWNED: "you can cite only evidence that you made or were taught",
    Outcome.UNKNOWN_PUBLICATION: "one of the publications does not exist",
    Outcome.ONE_AUTHOR: "the publications must be by at least two different authors",
    Outcome.NOT_FOOD: "that resource gives no energy",
}

SUCCESSES = {
    Verb.HARVEST: "took {mass} {resource}",
    Verb.DEPOSIT: "left {mass} {resource} in the depot",
    Verb.WITHDRAW: "took {mass} {resource} from the depot",
    Verb.TRADE: "handed over {mass} {resource}",
    Verb.METABOLIZE: "metabolized {mass} {resource}",
    Verb.PROCESS: "ran the batch as far as this cell allows; next step: {operation}",
    Verb.DISMANTLE: "recovered about {mass}",
}
