"""What each agent earns on a tick, under each built-in reward."""

from swarmworld_env.engine.codes import NONE, Feature, Outcome, Verb
from swarmworld_env.engine.constants import GRAMS, MAX_BATCHES, SERVICES
from swarmworld_env.engine.jit import kernel, rule
from swarmworld_env.engine.matter import total
from swarmworld_env.engine.schema import F64, I32, Array, Row
from swarmworld_env.engine.scoring import balanced_coverage, service
from swarmworld_env.engine.state import Agent, Services
from swarmworld_env.engine.world import World, Worlds, world_at

# The potential of work in progress, in units of balanced coverage. Each stage is worth more than the last.
KNOWN_STATION = 0.002
FULL_HANDS = 0.002
FORMULATED = 0.003
PROCESSED = 0.003
STANDING = 0.008
COUNTED_ARTIFACTS = 6
USEFUL_MASS = 2 * GRAMS


class Earnings(Row):
    individual: F64
    shaped: F64
    potential: F64
    coverage: Services  # by the live artifacts that the agent built
    standing: I32
    dismantled: I32


@rule
def _progress(world: World, agent: Agent, own: Earnings) -> float:
    batches, station = 0.0, False
    for slot in range(MAX_BATCHES):
        if agent.batches[slot] != NONE:
            batch = world.batches[agent.batches[slot]]
            batches = max(batches, FORMULATED + PROCESSED * batch.progress / batch.recipe.steps)
    for feature in range(Feature.FACILITY.value, Feature.ARTIFACT.value):
        station = station or agent.landmarks[feature, 0] >= 0
    carried = FULL_HANDS * min(1.0, total(agent.inventory) / USEFUL_MASS)
    artifacts = STANDING * (min(own.standing, COUNTED_ARTIFACTS) - own.dismantled)
    return KNOWN_STATION * station + carried + batches + artifacts


@kernel
def earn(worlds: Worlds, earnings: Array, horizon: int) -> None:
    """Bring `earnings`, [world, agent], up to the tick just run.

    The potential fades to zero at the horizon, so its changes sum to zero whatever the agent does.
    """
    for index in range(len(worlds)):
        world, accounts = world_at(worlds, index), earnings[index]
        for row in range(len(accounts)):
            accounts[row].standing = 0
            accounts[row].coverage[:] = 0.0
        for place in range(world.header.sizes.living):
            artifact = world.artifacts[world.living[place]]
            own = accounts[artifact.builder]
            own.standing += 1
            for slot in range(SERVICES):
                own.coverage[slot] = max(own.coverage[slot], service(artifact, slot))
        remaining = max(0.0, 1.0 - world.header.tick / horizon)
        for row in range(len(accounts)):
            own, attempt = accounts[row], world.attempts[row]
            if attempt.verb == Verb.DISMANTLE and attempt.tick == world.header.tick - 1:
                own.dismantled += attempt.outcome == Outcome.OK
            covered = balanced_coverage(own.coverage)
            potential = remaining * (covered + _progress(world, world.agents[row], own))
            own.individual = covered / horizon
            own.shaped = world.header.score.resilience / horizon + potential - own.potential
            own.potential = potential
