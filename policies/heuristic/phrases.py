"""The few clauses that agents write to each other. Any other text is ignored."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from swarmworld_env.policies.heuristic.outing import Point

MAX_TEXT = 500
_SEPARATOR = "; "
_TIP = re.compile(r"(resource|facility|terrain) (.+) at ([0-9]{1,4}),([0-9]{1,4})")
_NEED, _ADVICE, _CLAIM = "I need ", "teach me about ", "I work on "


class Tip(NamedTuple):
    kind: str  # resource, facility or terrain
    name: str
    at: Point


class Meaning(NamedTuple):
    """Names are as the author wrote them, so a reader checks each against what it knows."""

    tips: tuple[Tip, ...] = ()
    needs: tuple[str, ...] = ()  # resources
    questions: tuple[str, ...] = ()  # services
    claims: tuple[str, ...] = ()  # services


def write(meaning: Meaning, opening: str = "") -> str:
    clauses = [
        *([opening] if opening else []),
        *(_CLAIM + service for service in meaning.claims),
        *(_NEED + resource for resource in meaning.needs),
        *(_ADVICE + service for service in meaning.questions),
        *(f"{kind} {name} at {x},{y}" for kind, name, (x, y) in meaning.tips),
    ]
    while len(_SEPARATOR.join(clauses)) > MAX_TEXT:
        clauses.pop()
    return _SEPARATOR.join(clauses)


def _after(opening: str, clauses: Iterable[str]) -> tuple[str, ...]:
    return tuple(clause.removeprefix(opening) for clause in clauses if clause.startswith(opening))


@lru_cache(maxsize=1 << 12)
def read(text: str) -> Meaning:
    clauses = text.split(_SEPARATOR)
    matches = filter(None, map(_TIP.fullmatch, clauses))
    tips = tuple(Tip(match[1], match[2], (int(match[3]), int(match[4]))) for match in matches)
    return Meaning(tips, _after(_NEED, clauses), _after(_ADVICE, clauses), _after(_CLAIM, clauses))
