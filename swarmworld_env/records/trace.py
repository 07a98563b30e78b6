"""A gzip file of JSON lines, each chained by hash to all before it. It knows nothing of what it records.

A line is `{"hash":"<SHA-256>","kind":...}`. The hash covers the previous line's hash and the rest of this
line. The first record is the `manifest`, and the last of a finished trace is `end`.
"""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

from swarmworld_env.errors import InputError

FORMAT_VERSION = 1
MAX_LINE = 64 << 20
"""Bytes in a decompressed line."""

Record = dict[str, Any]
_OPENING = b'{"hash":"%s",'
_BODY_AT = len(_OPENING % (b"0" * 64))
_KIND_AT = _BODY_AT + len(b'"kind":"')


class TraceError(InputError):
    """A trace is damaged, altered or cut short."""


class UnfinishedTraceError(TraceError):
    """A trace is sound as far as it goes, but has no end: it is being written, or was cut short."""


class Verified(NamedTuple):
    records: int
    hash: str
    """The last line's, which vouches for every line."""
    end: Record


def _link(previous: bytes, body: bytes) -> bytes:
    digest = hashlib.sha256(previous)
    digest.update(body)
    return digest.hexdigest().encode()


def _as_json(record: Record) -> bytes:
    try:
        return to_json(record, exclude_none=True, inf_nan_mode="null")
    except PydanticSerializationError:
        # A model's raw answer may hold half a surrogate pair, which only the slower encoder can escape.
        as_plain = partial(to_jsonable_python, exclude_none=True)
        return json.dumps(record, separators=(",", ":"), default=as_plain).encode()


class TraceWriter:
    """Makes a new trace. The same records give the same hash.

    `finish` ends it. Closing without that, as on an error, leaves it readable but unfinished.
    """

    def __init__(self, path: str | os.PathLike[str], manifest: Mapping[str, Any], level: int = 6) -> None:
        self.path, self._hash = Path(path), b""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._file = self.path.open("xb")
        except FileExistsError:
            raise InputError(f"{path} exists, and a trace is never overwritten; choose another") from None
        self._gzip = gzip.GzipFile("", "wb", level, self._file, mtime=0)
        self.write("manifest", {"format_version": FORMAT_VERSION, **manifest})
        self.flush()

    @property
    def hash(self) -> str:
        return self._hash.decode()

    def write(self, kind: str, fields: Mapping[str, Any]) -> None:
        """Add a record of JSON values and pydantic models. The keys `kind` and `hash` are taken."""
        if not kind.isidentifier() or "kind" in fields or "hash" in fields:
            raise InputError(f"a record needs a plain word as its kind, and no field kind or hash: {kind!r}")
        body = _as_json({"kind": kind, **fields})[1:] + b"\n"
        if _BODY_AT + len(body) > MAX_LINE:
            raise InputError(f"{self.path}: a record of {kind} is past the limit of {MAX_LINE:,} bytes")
        self._hash = _link(self._hash, body)
        self._gzip.write(_OPENING % self._hash + body)

    def flush(self) -> None:
        """Make all records so far readable by others, even if this process is then killed."""
        self._gzip.flush()

    def finish(self, fields: Mapping[str, Any] | None = None) -> str:
        """Write the `end` record and close. Returns the trace's hash."""
        self.write("end", fields or {})
        self._gzip.close()
        self._file.flush()
        os.fsync(self._file.fileno())
        self._file.close()
        return self.hash

    def close(self) -> None:
        try:
            self._gzip.close()
        finally:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _checked_lines(path: str | os.PathLike[str]) -> Iterator[tuple[int, str, bytes]]:
    """Each line's number, kind and bytes, once its hash is known to be right."""
    number, previous, kind = 0, b"", ""

    def fault(cause: str) -> TraceError:
        return TraceError(f"{path}: line {number + 1}{f' (after a record of {kind})' * bool(kind)}: {cause}")

    try:
        with gzip.open(path) as file:
            while line := file.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise fault(f"is longer than the limit of {MAX_LINE:,} bytes")
                if kind == "end":
                    raise fault("follows the end of the trace")
                if not line.endswith(b"\n"):
                    break
                previous = _link(previous, line[_BODY_AT:])
                if not line.startswith(_OPENING % previous):
                    raise fault(
                        "does not match its hash: it was edited, or lines were moved, added or removed"
                    )
                found = line[_KIND_AT : line.find(b'"', _KIND_AT)][:64].decode("ascii", "replace")
                labelled = line.startswith(b'"kind":"', _BODY_AT) and found.isidentifier()
                if not labelled or (found == "manifest") != (number == 0):
                    raise fault("is not a record that belongs here")
                number, kind = number + 1, found
                yield number, kind, line
    except EOFError:
        kind = ""
    except (gzip.BadGzipFile, zlib.error) as error:
        raise fault(f"the compressed data is damaged, or this is no trace: {error}") from None
    except OSError as error:
        raise TraceError(f"{path}: cannot be read: {error.strerror or error}") from None
    if kind != "end":
        raise UnfinishedTraceError(f"{path}: stops after line {number}: it is unfinished, or was cut short")


def _parse(path: str | os.PathLike[str], number: int, line: bytes) -> Record:
    try:
        record: Record = json.loads(line)
    except (ValueError, RecursionError):
        raise TraceError(f"{path}: line {number}: is not JSON") from None
    if not isinstance(record["kind"], str):
        raise TraceError(f"{path}: line {number}: has two kinds")
    if number == 1 and record.get("format_version") != FORMAT_VERSION:
        raise TraceError(f"{path}: has a format later than version {FORMAT_VERSION}; upgrade swarmworld-env")
    return record


def read_trace(path: str | os.PathLike[str], kinds: Collection[str] | None = None) -> Iterator[Record]:
    """Stream the records, or those of some kinds, checking the chain. An unfinished trace just stops."""
    with suppress(UnfinishedTraceError):
        for number, kind, line in _checked_lines(path):
            if kinds is None or kind in kinds:
                yield _parse(path, number, line)
            elif number == 1:
                _parse(path, number, line)


def read_manifest(path: str | os.PathLike[str]) -> Record:
    number, _, line = next(_checked_lines(path))
    return _parse(path, number, line)


def verify_trace(path: str | os.PathLike[str]) -> Verified:
    """Check a finished trace, one line in memory at a time. A `TraceError` names the first bad line.

    Anyone can rebuild a chain, so compare the hash with one that was kept elsewhere.
    """
    read_manifest(path)
    for number, _, line in _checked_lines(path):
        last = number, line
    return Verified(last[0], last[1].split(b'"', 4)[3].decode(), _parse(path, *last))
