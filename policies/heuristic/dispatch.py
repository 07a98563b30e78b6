"""Fits outings to any `macroturn` and `plan_limit`."""

from typing import Any

from swarmworld_env.policies.heuristic.outing import USUAL_TICKS, Order
from swarmworld_env.policies.heuristic.researcher import Researcher
from swarmworld_env.records.entries import Attempt
from swarmworld_env.view import View


class Dispatcher:
    """Sends an outing in as many plans as it takes, and hands back how each of its actions ended."""

    def __init__(self, researcher: Researcher) -> None:
        self._researcher = researcher
        self._sent: list[Order] = []
        self._unsent: list[Order] = []
        self._results: list[tuple[Order, Attempt]] = []
        self._planned = 0

    def decide(self, view: View) -> dict[str, Any] | None:
        self._researcher.listen(view)
        queue, limit = view.queue, view.briefing.plan_limit
        if self._unsent:
            if queue and queue[0].verb == "harvest":  # sent again, it would start from nothing
                return None
        elif queue and view.tick - self._planned < USUAL_TICKS:
            return None
        self._results += zip(self._sent, view.outcomes, strict=False)
        if self._unsent:
            orders = self._sent[len(view.outcomes) :] + self._unsent
        else:
            orders = self._researcher.plan(view, self._results)
            self._results, self._planned = [], view.tick
        self._sent, self._unsent = orders[:limit], orders[limit:]
        return {"research_state": self._researcher.research_state(), "plan": self._sent}
