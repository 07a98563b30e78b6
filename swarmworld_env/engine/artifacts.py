"""An artifact's life: rising, weathering, working and falling."""

from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine.codes import NONE, Account, Actuator, Flow, Sensor
from swarmworld_env.engine.controller import UNSET, run_controller
from swarmworld_env.engine.geography import site_of
from swarmworld_env.engine.ground import Ground, read_ground, shift, stress
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.ledger import book, book_loss
from swarmworld_env.engine.services import Work, record_services
from swarmworld_env.engine.state import Artifact, Body
from swarmworld_env.engine.traits import Property, Service, derive_traits, saturate
from swarmworld_env.engine.world import World


@rule
def health(body: Body) -> float:
    return 1.0 - body.damage - body.wear


@rule
def raise_artifact(world: World) -> None:
    """Bring to life the next row of the table, whose site and body are already written."""
    sizes = world.header.sizes
    artifact = world.artifacts[sizes.artifacts]
    artifact.alive = True
    derive_traits(artifact.body, artifact.traits)
    world.cells[site_of(world, artifact)].artifact = sizes.artifacts
    world.living[sizes.living] = sizes.artifacts
    sizes.artifacts += 1
    sizes.living += 1


@rule
def remove_artifact(world: World, artifact: Artifact, wasted: int) -> None:
    artifact.alive, artifact.ended = False, world.header.tick
    world.cells[site_of(world, artifact)].artifact = NONE
    book_loss(world, Account.STRUCTURES, Flow.WASTE, wasted)
    book(world, Account.STORED_WATER, Flow.WASTE, -artifact.body.water)
    book(world, Account.RESERVE, Flow.WASTE, -artifact.body.reserve)


@rule
def mend(body: Body, amount: float) -> float:
    """Restore health, the weather's damage first. Returns how much of that damage was mended."""
    mended = min(amount, body.damage)
    body.damage -= mended
    body.wear -= min(amount - mended, body.wear)
    return mended


@rule
def _charge(world: World, artifact: Artifact, ground: Ground) -> None:
    body, traits = artifact.body, artifact.traits
    light = (k.NIGHT_CHARGE + ground.solar) * _openness(body)
    charge = min(k.CHARGE_RATE * light * traits.size * traits.fill, traits.reserve_capacity - body.reserve)
    body.reserve += charge
    book(world, Account.RESERVE, Flow.CHARGE, charge)


@rule
def _spend(world: World, body: Body, cost: float) -> float:
    """Returns the share of the cost that the reserve met."""
    paid = min(cost, body.reserve)
    body.reserve -= paid
    book(world, Account.RESERVE, Flow.ACTUATION, -paid)
    return 1.0 if paid == cost else paid / cost


@rule
def _steer(world: World, body: Body) -> float:
    """Move the opening, which has first call on the reserve. Returns how firmly it was held, in 0–1."""
    wanted = world.bench.requests[Actuator.SET_OPENING.value]
    if wanted == UNSET:
        return 0.0
    speed = k.OPENING_SPEED * (k.SLUGGISH_OPENING + body.properties[Property.RESPONSIVENESS.value])
    turn = min(speed, max(-speed, wanted - body.opening))
    held = _spend(world, body, k.HOLDING_COST + k.OPENING_COST * abs(turn))
    body.opening += turn * held
    return held


@rule
def _pay(world: World, body: Body) -> float:
    """Pay for the other requests, whether or not there is anything to work on. Returns the share met."""
    effort = 0.0
    for actuator in range(Actuator.SET_OPENING.value):
        effort += world.bench.requests[actuator]
    share = _spend(world, body, k.REQUEST_COST * effort)
    body.wear += k.REQUEST_WEAR * effort * share
    return share


@rule
def _openness(body: Body) -> float:
    return k.CLOSED_FLUX + (1.0 - k.CLOSED_FLUX) * body.opening


@rule
def _flux(artifact: Artifact, service: Service, effort: float, supply: float) -> float:
    """What an effort moves. It is never more than the ground's supply, or its room."""
    if effort == 0 or supply <= 0:
        return 0.0
    skill = k.UNSKILLED_FLUX + (1.0 - k.UNSKILLED_FLUX) * artifact.traits.aptitudes[service.value]
    return float(effort * skill * _openness(artifact.body) * saturate(supply, k.HALF_SUPPLY))


@rule
def _exchange_water(world: World, artifact: Artifact, ground: Ground, effort: float) -> float:
    """Returns the water captured.

    Water is taken only above DRY_GROUND and released only up to it. Diffusion never runs uphill, so neither
    this artifact nor a neighbour can lift released water to where it could be captured.
    """
    body, capacity = artifact.body, artifact.traits.water_capacity
    if effort == 0 and body.water == 0:
        return 0.0
    drying = k.TRANSPIRATION * (ground.temperature + ground.solar) * artifact.traits.size / capacity
    transpired = body.water * min(1.0, drying) if body.water > k.EMPTY_STORE else body.water
    body.water -= transpired
    surplus = ground.moisture - k.DRY_GROUND
    released = max(0.0, min(body.water, k.RELEASE_RATE, -surplus))
    captured = max(0.0, min(_flux(artifact, Service.WATER_CAPTURE, effort, surplus), capacity - body.water))
    body.water += captured - released
    shift(world, Sensor.MOISTURE, ground.site, released - captured)
    book(world, Account.STORED_WATER, Flow.TRANSPIRATION, -transpired)
    book(world, Account.STORED_WATER, Flow.RELEASE, -released)
    book(world, Account.STORED_WATER, Flow.ACTUATION, captured)
    return captured


@rule
def _heal_and_weather(artifact: Artifact, ground: Ground, effort: float) -> float:
    """Returns the share of a tick's weathering that healing made good.

    As a share, it gains nothing from a frail body or from damage saved up. Healed wear counts for nothing.
    """
    body, fragility = artifact.body, artifact.traits.fragility
    mended = mend(body, effort * k.HEAL_YIELD * body.properties[Property.HEALING.value])
    weathering, gust = k.WEATHERING * stress(ground) * fragility, body.storm * k.STORM_FADE
    body.storm = body.storm - gust if body.storm > k.CALM else 0.0
    body.damage += weathering + gust * fragility
    body.wear += gust * fragility * k.OPEN_STORM_WEAR * body.opening
    return 1.0 if mended >= weathering else mended / weathering


@rule
def live(world: World, artifact: Artifact) -> None:
    """One tick of one artifact. Its services enter its history."""
    tick, site, body = world.header.tick, site_of(world, artifact), artifact.body
    program = artifact.program if artifact.installed < tick else NONE
    run_controller(world, artifact, site, world.programs[program])
    ground, requests = read_ground(world, site), world.bench.requests

    _charge(world, artifact, ground)
    held = _steer(world, body)
    share = _pay(world, body)

    captured = _exchange_water(world, artifact, ground, share * requests[Actuator.COLLECT_WATER.value])
    effort = share * requests[Actuator.REMOVE_CONTAMINATION.value]
    removed = _flux(artifact, Service.REMEDIATION, effort, ground.contamination)
    shift(world, Sensor.CONTAMINATION, site, -removed)
    effort = share * requests[Actuator.EMIT_SIGNAL.value]
    emitted = _flux(artifact, Service.ECOLOGICAL_SUPPORT, effort, 1.0 - ground.nutrients)
    shift(world, Sensor.NUTRIENTS, site, emitted)
    grown = min(k.GROWTH_YIELD * share * requests[Actuator.GROW.value], 1.0 - body.maturity)
    body.maturity += grown
    healed = _heal_and_weather(artifact, ground, share * requests[Actuator.HEAL.value])

    if held + captured + removed + emitted + grown + healed > k.IDLE_WORK:
        artifact.driven = tick + 1
    record_services(artifact, tick, ground, health(body), Work(captured, removed, emitted, healed, held))
