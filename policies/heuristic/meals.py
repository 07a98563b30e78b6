"""Eating, where actions cost energy."""

from swarmworld_env.policies.heuristic.foraging import Forager
from swarmworld_env.policies.heuristic.outing import Outing, rounded_down, steps_between
from swarmworld_env.view import View

HUNGRY = 0.7
"""An exhausted agent cannot walk to food, so it eats with a few outings still in hand."""
MEAL = 1.0
RATION = 1.0
"""Food that is kept for later."""


def eat(view: View, outing: Outing, forager: Forager) -> None:
    """Eat what is carried or, lacking that, walk to the nearest food and take some for later too."""
    if view.energy is None or view.energy > HUNGRY:
        return
    foods = [resource.id for resource in view.briefing.resources if resource.edible]
    wanted = MEAL if view.energy > HUNGRY / 2 else 2 * MEAL
    for food in sorted(foods, key=lambda name: -outing.held.get(name, 0))[:2]:
        if wanted > 0 and (amount := rounded_down(min(wanted, outing.held.get(food, 0)))):
            outing.part_with("metabolize", food, amount)
            wanted -= amount
    sources = [(at, food) for food in foods if (at := forager.source(view, food, outing.position, MEAL))]
    if wanted < MEAL / 2 or not sources or outing.room < 0.1:
        return
    at, food = min(sources, key=lambda source: steps_between(outing.position, source[0]))
    amount = forager.fetch(view, outing, food, at, min(wanted + RATION, outing.room))
    outing.part_with("metabolize", food, rounded_down(min(wanted, amount / 2)))
