"""Every paid answer, on disk before it is used."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from swarmworld_env.errors import Halted, InputError
from swarmworld_env.policies.llm.answers import Answer, Usage

FORMAT = 1
JOURNAL = "journal.sqlite"


class Key(NamedTuple):
    cell: str
    trial: int
    agent: str
    tick: int
    request: str  # a hash of the prompt, the schema and the sampling options


class Journal:
    """A SQLite file that one process holds at a time, or memory if there is no path."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._lock = path, threading.Lock()
        # In memory too, so that asking a new question never waits for a write to reach the disk.
        self._requests: dict[tuple[object, ...], list[str]] = {}
        self._unwritten: list[tuple[Any, ...]] = []
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._db = sqlite3.connect(path or ":memory:", 0, isolation_level=None, check_same_thread=False)
            self._prepare()
            for key in self._db.execute("SELECT cell, trial, agent, tick, request FROM answers"):
                self._index(Key(*key))
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"{path} is in use by another run; let that one end, or close it") from None
            raise InputError(f"{path} cannot be opened as a journal: {error}") from None

    def _prepare(self) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if not version and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.close()
            raise InputError(f"{self._path} is a database, but not a journal; name another file")
        if version > FORMAT:
            self._db.close()
            raise InputError(f"{self._path} has format {version}; upgrade swarmworld-env to read it")
        self._db.executescript(
            f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA user_version = {FORMAT};
            CREATE TABLE IF NOT EXISTS answers (
                cell, trial, agent, tick, request, answer, PRIMARY KEY (cell, trial, agent, tick, request))"""
        )

    def get(self, key: Key) -> Answer | None:
        if key.request not in self._requests.get(key[:-1], ()):
            return None
        query = "SELECT answer FROM answers WHERE (cell, trial, agent, tick, request) = (?, ?, ?, ?, ?)"
        with self._lock:
            row = self._db.execute(query, key).fetchone()
        return _answer(row[0])

    def has_another(self, key: Key) -> bool:
        """Whether this decision was answered under a different request."""
        return any(request != key.request for request in self._requests.get(key[:-1], ()))

    def put(self, key: Key, answer: Answer) -> None:
        """Returns once it is on disk. Answers that arrive during a write share the next one."""
        self._unwritten.append((*key, json.dumps(answer._asdict() | {"usage": answer.usage._asdict()})))
        with self._lock:
            if rows := self._unwritten[:]:
                insert = "INSERT OR REPLACE INTO answers VALUES " + ",".join(["(?,?,?,?,?,?)"] * len(rows))
                try:
                    self._db.execute(insert, list(chain.from_iterable(rows)))
                except sqlite3.Error as error:
                    raise Halted(f"{self._path} cannot be written: {error}; make room for it") from None
                del self._unwritten[: len(rows)]
                for row in rows:
                    self._index(Key(*row[:-1]))

    def put_unanswered(self, key: Key, usage: Usage) -> None:
        """A charge with no answer, filed under a tick at which nobody decides."""
        self.put(key._replace(tick=-1, request=uuid4().hex), Answer("", None, None, usage, {}, None))

    def _index(self, key: Key) -> None:
        self._requests.setdefault(key[:-1], []).append(key.request)

    def spending(self) -> Iterator[tuple[Key, Usage]]:
        for *key, stored in self._db.execute("SELECT * FROM answers"):
            yield Key(*key), _answer(stored).usage

    def close(self) -> None:
        self._db.close()


def _answer(stored: str) -> Answer:
    fields = json.loads(stored)
    return Answer(**fields | {"usage": Usage(**fields["usage"])})
