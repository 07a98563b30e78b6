"""The one owner of a run's or a study's calls, limits and journal."""

import logging
import random
import re
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NoReturn, Self

from swarmworld_env.errors import Halted
from swarmworld_env.policies.llm.answers import TYPICAL_BYTES_PER_TOKEN, Answer, Usage, worst_case
from swarmworld_env.policies.llm.dialogue import Prompt, Schema, digest, quote
from swarmworld_env.policies.llm.journal import Journal, Key
from swarmworld_env.policies.llm.limits import Budget, FailureWatch, Pacer, Share
from swarmworld_env.policies.llm.options import LLMOptions

FIRST_BACKOFF, LONGEST_BACKOFF = 0.25, 30.0
FIRST_CONTACT = 3.0  # seconds of patience with an address that has never answered, which is likely a typo
_UNNOTICED = 1.0  # seconds of waiting that need no explanation
_PROBE = "This is a connection check. Keep your answer as short as you can."

log = logging.getLogger(__name__)


class Coordinator:
    """Calls run on its own threads, so callers need no event loop and may be inside one."""

    def __init__(self, options: LLMOptions) -> None:
        from swarmworld_env.policies.llm.server import Server  # importing the SDK takes a second

        self.options = options
        self._server = Server(options)
        self._journal = Journal(options.journal)
        self._budget = Budget(options, self._journal.spending())
        self._pacer, self._watch = Pacer(options), FailureWatch(options)
        self._pool = ThreadPoolExecutor(options.concurrency, "llm-call")
        self._calls: dict[Key, Future[Answer]] = {}
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._reason = ""
        self._reached = False
        self._warned: set[str] = set()
        self._quiet_until = 0.0

    @property
    def spent(self) -> Usage:
        """All that the journal holds, earlier attempts included."""
        return self._budget.spent

    def key(self, cell: str, trial: int, agent: str, tick: int, prompt: Prompt) -> Key:
        return Key(
            cell, trial, agent, tick, digest([prompt.hash, prompt.schema_hash, self.options.sampling()])
        )

    def ask(self, key: Key, prompt: Prompt, share: Share | None = None) -> Future[Answer]:
        """The answer, from the journal, from a call in flight or from a new one. It may fail with Halted."""
        with self._lock:
            if key in self._calls:
                return self._calls[key]
            if answer := self._journal.get(key):
                known: Future[Answer] = Future()
                known.set_result(answer)
                return known
            if self._stopped.is_set():
                raise Halted(self._reason)
            if self._journal.has_another(key):
                self._warn(
                    "%s has an answer to another prompt for %s at tick %d, so it is asked anew",
                    self.options.journal or "the journal",
                    key.agent,
                    key.tick,
                )
            self._calls[key] = call = self._pool.submit(self._obtain, key, prompt, share)
            return call

    def note(self, key: Key, answer: Answer, failure: str | None) -> None:
        """Count a decision, and stop if most of the latest failed."""
        try:
            self._watch.note(key, answer, failure)
        except Halted as halt:
            self.stop(str(halt))
            raise

    def probe(self, schema: Schema) -> None:
        """Nothing in this prompt describes the schema, so an answer in its form shows it was enforced."""
        prompt = Prompt(_PROBE, "Say hello.", schema)
        attempt, opening = 0, rf'\s*\{{\s*"({"|".join(map(re.escape, schema["properties"]))})"'
        while True:  # past probes that failed stay on the books, but the server may have been mended since
            key = self.key("probe", attempt, digest(self._server.address), 0, prompt)
            is_new = self._journal.get(key) is None
            answer = self.ask(key, prompt).result()
            if re.match(opening, answer.text):
                return
            if is_new:
                raise Halted(
                    f"{self._server.address} did not keep to the JSON schema in a probe: "
                    f"{answer.fault or f'it answered {quote(answer.text[:120])}'}; "
                    "use a server with structured outputs, or turn the probe off"
                )
            attempt += 1

    def stop(self, reason: str) -> None:
        """Start no more calls. Those in flight are paid for, so they finish and reach the journal."""
        with self._lock:
            if not self._stopped.is_set():
                self._reason = reason
                self._stopped.set()

    def drain(self) -> None:
        """Wait for every call that has been asked for."""
        with self._lock:
            calls = list(self._calls.values())
        if unanswered := wait(calls, _UNNOTICED).not_done:
            log.warning(
                "Stopping once %d calls in flight are answered, since they are paid for", len(unanswered)
            )
            wait(unanswered)

    def resume(self) -> None:
        """Undo a stop."""
        if self._stopped.is_set():
            self.drain()
            self._stopped.clear()

    def close(self) -> None:
        self.stop("the coordinator is closed")
        self.drain()
        self._pool.shutdown()
        self._server.close()
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _obtain(self, key: Key, prompt: Prompt, share: Share | None) -> Answer:
        try:
            answer = self._persist(key, prompt, share)
            self._check_length(prompt, answer)
            return answer
        except Halted as halt:
            kept = (
                f"in {self.options.journal}, and the same command"
                if self.options.journal
                else "kept, and act"
            )
            self.stop(f"{halt}" + f". Every answer so far is {kept} then carries on" * bool(self.spent.calls))
            raise Halted(self._reason) from None
        finally:
            with self._lock:
                del self._calls[key]

    def _attempt(self, key: Key, prompt: Prompt, share: Share | None) -> Answer:
        """One request, within the limits, and on the books before it returns."""
        from swarmworld_env.policies.llm.server import TimedOut

        worst, used = worst_case(prompt, self.options), Usage()
        self._budget.reserve(key, share, worst)
        try:
            self._sleep(
                self._pacer.delay(prompt.bytes / TYPICAL_BYTES_PER_TOKEN + self.options.max_output_tokens)
            )
            answer = self._server.complete(prompt)
            self._reached, used = True, answer.usage
            self._journal.put(key, answer)
            return answer
        except TimedOut:
            used = worst._replace(unmetered_calls=1)  # the server may well finish it, and charge for it
            self._journal.put_unanswered(key, used)
            raise
        finally:
            self._budget.settle(key, worst, used)

    def _persist(self, key: Key, prompt: Prompt, share: Share | None) -> Answer:
        """Retry with backoff while a failure may pass, for a bounded time."""
        from swarmworld_env.policies.llm.server import Outage

        backoff, failing_since = FIRST_BACKOFF, None
        while True:
            try:
                return self._attempt(key, prompt, share)
            except Outage as outage:
                now = time.monotonic()
                failing_since = failing_since or now
                self._reached |= not outage.unreachable
                patience = min(self.options.patience, float("inf") if self._reached else FIRST_CONTACT)
                pause = max(outage.retry_after, backoff * random.uniform(0.5, 1))
                if now + pause - failing_since > patience:
                    self._give_up(outage, now - failing_since)
                if now > self._quiet_until:
                    self._quiet_until = now + LONGEST_BACKOFF
                    log.warning("%s: %s; retrying for up to %g s", self._server.address, outage, patience)
            self._sleep(pause)
            backoff = min(2 * backoff, LONGEST_BACKOFF)

    def _give_up(self, outage: Exception, waited: float) -> NoReturn:
        raise Halted(
            f"{self._server.address} is still failing after {waited:.0f} s: {outage}; check the server"
        )

    def _sleep(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise Halted(self._reason)

    def _check_length(self, prompt: Prompt, answer: Answer) -> None:
        """Some servers drop the start of a prompt that is too long, and say nothing."""
        characters = len(prompt.stable) + len(prompt.changing)
        if answer.usage.input_tokens * 6 < characters:
            self._warn(
                "%s counted only %d tokens in a prompt of %d characters; is its context long enough?",
                *(self._server.address, answer.usage.input_tokens, characters),
            )

    def _warn(self, message: str, *details: object) -> None:
        """Once for each message."""
        if message not in self._warned:
            self._warned.add(message)
            log.warning(message, *details)
