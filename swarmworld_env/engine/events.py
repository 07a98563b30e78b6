"""The log of numeric events."""

from swarmworld_env.engine.codes import NOBODY, Happening, Outcome
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Event
from swarmworld_env.engine.world import World


@rule
def log_attempt(world: World, attempt: Event) -> None:
    journal, succeeded = world.journal, attempt.outcome < Outcome.UNDER_WAY
    journal.attempts[attempt.verb] += 1
    journal.successes[attempt.verb] += succeeded
    if world.rules.logged >> int(attempt.verb) & 1 == 1 if succeeded else world.rules.logs_failures:
        world.events[journal.events] = attempt
        attempt.previous = journal.events
        journal.events += 1


@rule
def log_happening(world: World, happening: Happening, x: int, y: int) -> Event:
    event = world.events[world.journal.events]
    world.journal.events += 1
    event.verb, event.tick, event.x, event.y = happening, world.header.tick, x, y
    event.agent = event.to = NOBODY
    return event
