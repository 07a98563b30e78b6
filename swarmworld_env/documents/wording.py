"""The parts of a message that quote a user's value or offer a better one."""

import difflib
import json
import re
import reprlib
from collections.abc import Collection, Iterable

_MAX_ECHO = 60


def echo(value: object) -> str:
    """A short, printable rendering of a user's value, for use in a message."""
    if value is None:
        return "nothing"
    if isinstance(value, str | bool):
        text = json.dumps(value[:_MAX_ECHO] if isinstance(value, str) else value, ensure_ascii=False)
    elif isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    else:
        try:
            text = reprlib.repr(value)
        except ValueError:  # it holds an integer too long to print
            return f"a {type(value).__name__}"
    text = "".join(char if char.isprintable() else "?" for char in text)
    return text if len(text) <= _MAX_ECHO else text[:_MAX_ECHO] + "..."


def echo_key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]{1,60}", key) else echo(key)


def suggest(word: object, choices: Iterable[str]) -> str:
    """`; did you mean "x"?` for the choice nearest to `word`, or nothing if none is near."""
    if not isinstance(word, str):
        return ""
    folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word[: 2 * _MAX_ECHO].casefold(), folded, n=1)
    return f"; did you mean {echo(folded[nearest[0]])}?" if nearest else ""


def hint(word: object, choices: Collection[str]) -> str:
    """As `suggest`, but lists the choices when none is near."""
    listed = ", ".join(map(echo_key, list(choices)[:24])) + (", ..." if len(choices) > 24 else "")
    return suggest(word, choices) or (f"; choose from {listed}" if choices else "")
