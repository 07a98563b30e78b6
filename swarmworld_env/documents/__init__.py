"""Reads users' files, and turns what is wrong with them into one message that names place, cause and mend."""

from swarmworld_env.documents.reading import MAX_BYTES, check_size, decode, parse_yaml, read_bytes, read_yaml
from swarmworld_env.documents.validation import validate
from swarmworld_env.documents.wording import echo, hint, suggest

__all__ = [
    "MAX_BYTES",
    "check_size",
    "decode",
    "echo",
    "hint",
    "parse_yaml",
    "read_bytes",
    "read_yaml",
    "suggest",
    "validate",
]
