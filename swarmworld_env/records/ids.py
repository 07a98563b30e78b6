"""Public ids, such as `artifact_3_17`: a kind, the agent that made it, and the slot of that action."""

import re

from swarmworld_env.engine.codes import LAST, UNKNOWN, NoteKind
from swarmworld_env.engine.schedule import SERIAL_BITS, action_id

_ID = re.compile(r"([a-z]+)_([0-9]{1,6})_([0-9]{1,9})")
_AGENT = re.compile(r"agent_([0-9]{1,6})")
_NO_SUCH_AGENT = 10**6

NOTE_PREFIXES = {kind: "evidence" for kind in NoteKind if kind <= NoteKind.INSTALLATION} | {
    NoteKind.TEST: "test",
    NoteKind.MESSAGE: "message",
    NoteKind.PUBLICATION: "publication",
    NoteKind.LESSON: "teaching",
    NoteKind.CLAIM: "task",
    NoteKind.FULFILMENT: "fulfilment",
}


def agent_name(index: int) -> str:
    return f"agent_{index}"


def agent_index(name: str) -> int:
    """A name of no agent gives an index that no agent has, so that the action fails inside the world."""
    match = _AGENT.fullmatch(name)
    return int(match[1]) if match else _NO_SUCH_AGENT


def maker_index(code: int) -> int:
    return (code >> SERIAL_BITS) - 1


def maker(code: int) -> str:
    return agent_name(maker_index(code))


def serial(code: int) -> int:
    return code & ((1 << SERIAL_BITS) - 1)


def format_id(prefix: str, code: int) -> str:
    return f"{prefix}_{maker_index(code)}_{serial(code)}"


def parse_id(text: str, *prefixes: str) -> int:
    """The engine's code for an id of one of these kinds."""
    if text == "last":
        return LAST
    match = _ID.fullmatch(text)
    return action_id(int(match[2]), int(match[3])) if match and match[1] in prefixes else UNKNOWN
