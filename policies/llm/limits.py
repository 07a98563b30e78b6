"""Limits on spending, on pace, and on decisions that fail."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from swarmworld_env.errors import Halted
from swarmworld_env.policies.llm.answers import Answer, Usage
from swarmworld_env.policies.llm.dialogue import quote
from swarmworld_env.policies.llm.journal import Key
from swarmworld_env.policies.llm.options import LLMOptions

_ALL = ()


class Share(NamedTuple):
    """An isolated member's place among those that divide each limit."""

    place: int
    members: int

    def of(self, limit: float) -> float:
        if isinstance(limit, int):
            return limit // self.members + (self.place < limit % self.members)
        return limit / self.members


_WHOLE = Share(0, 1)


def passed_limit(usage: Usage, options: LLMOptions, share: Share = _WHOLE) -> str | None:
    """The first limit that this usage passes, such as `max_calls = 100`."""
    amounts = {"max_calls": usage.calls, "max_total_tokens": usage.tokens, "max_cost": usage.cost(options)}
    for name, amount in amounts.items():
        if (limit := getattr(options, name)) is not None and (amount or 0) > share.of(limit):
            return f"{name} = {limit:,}"
    return None


class Budget:
    """Sets aside each call's worst case before it is made, so calls in flight cannot overshoot together."""

    def __init__(self, options: LLMOptions, earlier: Iterable[tuple[Key, Usage]]) -> None:
        self._options, self._changed = options, threading.Condition()
        self._spent: dict[tuple[object, ...], Usage] = defaultdict(Usage)
        self._held: dict[tuple[object, ...], Usage] = defaultdict(Usage)
        for key, usage in earlier:
            self.settle(key, Usage(), usage)

    @property
    def spent(self) -> Usage:
        return self._spent[_ALL]

    def reserve(self, key: Key, share: Share | None, worst: Usage) -> None:
        """Waits if calls in flight may yet leave room, and raises Halted if they cannot."""
        accounts = {_ALL: _WHOLE} | ({_member(key): share} if share else {})
        with self._changed:
            while True:
                for account, part in accounts.items():
                    if excess := passed_limit(self._spent[account].plus(worst), self._options, part):
                        whose = f"{key.agent}'s share (1 of {part.members}) of " if account else ""
                        raise Halted(f"the next call could pass {whose}{excess}; raise that limit")
                if not any(
                    passed_limit(
                        self._spent[account].plus(self._held[account]).plus(worst), self._options, part
                    )
                    for account, part in accounts.items()
                ):
                    break
                self._changed.wait()
            for account in (_ALL, _member(key)):
                self._held[account] = self._held[account].plus(worst)

    def settle(self, key: Key, reserved: Usage, used: Usage) -> None:
        with self._changed:
            for account in (_ALL, _member(key)):
                self._held[account] = self._held[account].plus(reserved, -1)
                self._spent[account] = self._spent[account].plus(used)
            self._changed.notify_all()


def _member(key: Key) -> tuple[object, ...]:
    return key.cell, key.trial, key.agent


class Pacer:
    """Spaces requests evenly, since servers apply a minute's limit over shorter spans too."""

    def __init__(self, options: LLMOptions) -> None:
        self._options, self._lock, self._free_at = options, threading.Lock(), 0.0

    def delay(self, tokens: float) -> float:
        """Books the next slot, and returns the seconds until it."""
        demands = (1, self._options.requests_per_minute), (tokens, self._options.tokens_per_minute)
        gap = max((60 * amount / limit for amount, limit in demands if limit), default=0.0)
        with self._lock:
            now = time.monotonic()
            start = max(now, self._free_at)
            self._free_at = start + gap
        return start - now


class FailureWatch:
    """Stops a run that is paying for answers it cannot use."""

    LEAST, LATEST, EXAMPLES = 20, 100, 3

    def __init__(self, options: LLMOptions) -> None:
        self._share, self._lock = options.max_failed_share, threading.Lock()
        self._latest: deque[str | None] = deque(maxlen=self.LATEST)

    def note(self, key: Key, answer: Answer, failure: str | None) -> None:
        said = answer.refusal or answer.text
        example = failure and f"  {key.agent} at tick {key.tick}: {failure}. It began {quote(said[:120])}"
        with self._lock:
            self._latest.append(example)
            seen, failed = len(self._latest), list(filter(None, self._latest))
        if seen >= self.LEAST and len(failed) > self._share * seen:
            raise Halted(
                f"{len(failed)} of the latest {seen} decisions failed, such as:\n"
                + "\n".join(failed[-self.EXAMPLES :])
                + "\nMend the cause and start afresh in another folder, or raise max_failed_share"
            )
