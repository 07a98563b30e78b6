"""Dealings with those nearby: requests, replies, lessons, gifts and depots."""

from collections.abc import Mapping
from random import Random

from swarmworld_env.policies.heuristic import phrases
from swarmworld_env.policies.heuristic.atlas import Atlas
from swarmworld_env.policies.heuristic.notebook import SERVICES, Notebook
from swarmworld_env.policies.heuristic.outing import USUAL_TICKS, Outing, reach_between, rounded_down
from swarmworld_env.policies.heuristic.phrases import Meaning
from swarmworld_env.records.designs import MAX_MASS
from swarmworld_env.records.entries import Message
from swarmworld_env.view import View
from swarmworld_env.view_parts import Neighbour

WORTH_MOVING = 0.25
"""The least mass that is worth an action."""
SMALL_TALK_EVERY = 150
MOST_HEARD = 16


class Diplomat:
    """`spare` arguments give the matter that the agent can do without, by resource."""

    def __init__(self, notebook: Notebook, atlas: Atlas, rng: Random) -> None:
        self._notebook, self._atlas, self._rng = notebook, atlas, rng
        self._requests: list[Message] = []
        self._lessons = 0
        self._next_talk = 0

    def listen(self, view: View) -> None:
        if not view.briefing.contract.messaging:
            return
        for message in view.inbox[-MOST_HEARD:]:
            meaning = phrases.read(message.text)
            self._atlas.hear(view, meaning.tips)
            if meaning.needs or meaning.questions:
                self._requests = [*self._requests[-MOST_HEARD:], message]

    def take_lessons(self, view: View) -> None:
        if view.briefing.contract.teaching:
            for lesson in view.lessons[self._lessons :]:
                for evidence in lesson.evidence:
                    self._notebook.study(evidence)
            self._lessons = len(view.lessons)

    def talk(self, view: View, outing: Outing, spare: Mapping[str, float]) -> None:
        """Answer one request, or else volunteer something. It comes first, before anybody walks off."""
        requests, self._requests = self._requests, []
        contract = view.briefing.contract
        if not (contract.messaging or contract.teaching or contract.trade) or not view.agents:
            return
        present = {neighbour.id: neighbour for neighbour in view.agents}
        for request in reversed(requests):
            asker = present.get(request.author)
            waiting = asker and (asker.x, asker.y) == (request.x, request.y)
            if asker and waiting and self._answer(view, outing, request, asker, spare):
                return
        if view.tick >= self._next_talk:
            self._volunteer(view, outing, spare)

    def _answer(
        self, view: View, outing: Outing, request: Message, asker: Neighbour, spare: Mapping[str, float]
    ) -> bool:
        meaning, before = phrases.read(request.text), outing.actions_left
        for service in meaning.questions[:1]:
            if service in SERVICES:
                self._teach(view, outing, asker, SERVICES.index(service), request.id)
        gifts = [resource for resource in meaning.needs if resource in spare]
        if gifts and view.briefing.contract.trade:
            outing.approach((asker.x, asker.y))
            outing.part_with("trade", gifts[0], spare[gifts[0]], to=asker.id, reply_to=request.id)
        elif outing.actions_left == before and (
            tips := self._atlas.forager.directions(view, meaning.needs[:4])
        ):
            outing.do("message", text=phrases.write(Meaning(tuple(tips))), to=asker.id, reply_to=request.id)
        return outing.actions_left < before

    def _teach(self, view: View, outing: Outing, pupil: Neighbour, service: int, request: str | None) -> bool:
        """The best that the agent can cite and that is not in the archive already."""
        findings = self._notebook.leaders[service], self._notebook.materials[:3]
        citable = ([one.evidence for one in ranked if one.evidence and not one.source] for ranked in findings)
        evidence = [ranked[0] for ranked in citable if ranked]
        if not evidence or not view.briefing.contract.teaching:
            return False
        outing.do("teach", to=pupil.id, evidence=evidence, reply_to=request)
        return True

    def _volunteer(self, view: View, outing: Outing, spare: Mapping[str, float]) -> None:
        contract, rng = view.briefing.contract, self._rng
        neighbour = rng.choice(view.agents)
        self._next_talk = view.tick + SMALL_TALK_EVERY
        if contract.messaging and rng.random() < 0.5:
            materials = self._notebook.materials
            if tips := self._atlas.directions(view, materials[0].recipe if materials else None):
                outing.do("message", text=phrases.write(Meaning(tips)))
        else:
            self._teach(view, outing, neighbour, rng.randrange(len(SERVICES)), None)
        # Where nobody can ask, a gift has to be offered unasked.
        in_touch = reach_between(view.position, (neighbour.x, neighbour.y)) <= 1
        if contract.trade and not contract.messaging and spare and in_touch:
            resource = max(spare, key=spare.__getitem__)
            outing.part_with("trade", resource, spare[resource], to=neighbour.id)

    def ask(self, view: View, outing: Outing, wishes: Mapping[str, float], service: str) -> None:
        """Said where the agent will stand until its next decision, so that an answer can find it."""
        if view.briefing.contract.messaging and outing.ticks_left > USUAL_TICKS // 10:
            outing.do("message", text=phrases.write(Meaning(needs=tuple(wishes), questions=(service,))))


def take_from_depot(view: View, outing: Outing, wishes: Mapping[str, float]) -> None:
    for resource, mass in wishes.items():
        amount = rounded_down(min(mass, view.depot.get(resource, 0), outing.room, MAX_MASS))
        if amount >= WORTH_MOVING:
            outing.withdraw(resource, amount)


def leave_in_depot(view: View, outing: Outing, spare: Mapping[str, float]) -> None:
    """Called on a workspace cell, where others will stand too."""
    if view.briefing.contract.depots and spare:
        resource = max(spare, key=spare.__getitem__)
        outing.part_with("deposit", resource, spare[resource])
