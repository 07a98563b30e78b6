"""An artifact's life: rising, weathering, working and falling."""

from swarmworld_env.engine import coefficients as k
from swarmworld_env.engine.codes import NONE, Account, Actuator, Flow, Sensor
from swarmworld_env.engine.constants import GRAMS, SERVICE_UNIT, SERVICES, WINDOW
from swarmworld_env.engine.controller import UNSET, run_controller
from swarmworld_env.engine.geography import site_of
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.ledger import book, book_loss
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
def _reading(world: World, role: Sensor, site: int) -> float:
    """A compulsory field as a share of its range."""
    field = world.rules.roles[role.value]
    limits = world.field_rules[field]
    return (float(world.fields[field, site]) - limits.low) / (limits.high - limits.low)


@rule
def _shift(world: World, role: Sensor, site: int, amount: float, bound: float) -> float:
    """Move a field by `amount` of its range, but not past the share `bound`. Returns the signed change."""
    field, level = world.rules.roles[role.value], _reading(world, role, site)
    amount = min(amount, max(0.0, bound - level)) if amount > 0 else max(amount, min(0.0, bound - level))
    if amount == 0:
        return 0.0
    limits, before = world.field_rules[field], float(world.fields[field, site])
    world.fields[field, site] = before + amount * (limits.high - limits.low)
    flow = Flow.RELEASE if amount > 0 else Flow.ACTUATION
    world.header.ledger[limits.account, flow.value] += float(world.fields[field, site]) - before
    return amount


@rule
def _pay(world: World, artifact: Artifact, solar: float) -> bool:
    """Charge the reserve, then spend it on the requests, scaling them down alike if it falls short.

    Effort is paid whether or not there is anything to work on. Returns whether the opening was held.
    """
    body, traits, requests = artifact.body, artifact.traits, world.bench.requests
    charge = k.CHARGE_RATE * solar * traits.size * traits.fill * (0.5 + 0.5 * body.opening)
    charge = min(charge, traits.reserve_capacity - body.reserve)
    body.reserve += charge
    book(world, Account.RESERVE, Flow.CHARGE, charge)

    effort, turn, wanted = 0.0, 0.0, requests[Actuator.SET_OPENING.value]
    for actuator in range(Actuator.SET_OPENING.value):
        effort += requests[actuator]
    cost = k.REQUEST_COST * effort
    if wanted != UNSET:
        speed = k.OPENING_SPEED * (0.1 + body.properties[Property.RESPONSIVENESS.value])
        turn = min(speed, max(-speed, wanted - body.opening))
        cost += k.HOLDING_COST + k.OPENING_COST * abs(turn)
    paid = min(cost, body.reserve)
    share = 1.0 if paid == cost else paid / cost
    for actuator in range(Actuator.SET_OPENING.value):
        requests[actuator] *= share
    body.opening += turn * share
    body.wear += k.REQUEST_WEAR * effort * share
    body.reserve -= paid
    book(world, Account.RESERVE, Flow.ACTUATION, -paid)
    return bool(wanted != UNSET and share == 1.0)


@rule
def _flux(world: World, artifact: Artifact, actuator: Actuator, service: Service) -> float:
    skill = k.UNSKILLED_FLUX + (1.0 - k.UNSKILLED_FLUX) * artifact.traits.aptitudes[service.value]
    return float(world.bench.requests[actuator.value] * skill * (0.5 + 0.5 * artifact.body.opening))


@rule
def _exchange_water(world: World, artifact: Artifact, site: int, heat: float) -> float:
    """Returns the water captured.

    Water is taken only above DRY_GROUND and released only up to it, so none can be captured twice.
    """
    body, capacity = artifact.body, artifact.traits.water_capacity
    transpired = min(body.water, k.TRANSPIRATION * heat * artifact.traits.size * body.water / capacity)
    body.water -= transpired
    released = _shift(world, Sensor.MOISTURE, site, min(body.water, k.RELEASE_RATE), k.DRY_GROUND)
    body.water -= released
    wanted = _flux(world, artifact, Actuator.COLLECT_WATER, Service.WATER_CAPTURE)
    captured = -_shift(
        world, Sensor.MOISTURE, site, -max(0.0, min(wanted, capacity - body.water)), k.DRY_GROUND
    )
    body.water += captured
    book(world, Account.STORED_WATER, Flow.TRANSPIRATION, -transpired)
    book(world, Account.STORED_WATER, Flow.RELEASE, -released)
    book(world, Account.STORED_WATER, Flow.ACTUATION, captured)
    return captured


@rule
def _weather_and_heal(world: World, artifact: Artifact, stress: float) -> float:
    """Returns the share of this tick's weathering that healing made good. Healed wear counts for nothing."""
    body, fragility = artifact.body, artifact.traits.fragility
    gust = body.storm * k.STORM_FADE
    body.storm = body.storm - gust if body.storm > 1e-4 else 0.0
    harm = (k.WEATHERING * stress + gust) * fragility
    body.damage += harm
    body.wear += gust * fragility * k.OPEN_STORM_WEAR * body.opening
    request = world.bench.requests[Actuator.HEAL.value]
    return min(1.0, mend(body, request * k.HEAL_YIELD * body.properties[Property.HEALING.value]) / harm)


@rule
def live(world: World, artifact: Artifact) -> None:
    """One tick of one artifact. Its services enter its history."""
    tick, site, body, work = world.header.tick, site_of(world, artifact), artifact.body, world.bench.work
    program = artifact.program if artifact.installed < tick else NONE
    run_controller(world, artifact, site, world.programs[program])

    temperature, solar = _reading(world, Sensor.TEMPERATURE, site), _reading(world, Sensor.SOLAR, site)
    moisture, nutrients = _reading(world, Sensor.MOISTURE, site), _reading(world, Sensor.NUTRIENTS, site)
    contamination = _reading(world, Sensor.CONTAMINATION, site)
    stress = k.BASE_STRESS + k.HEAT_STRESS * temperature + k.TOXIC_STRESS * contamination
    held = _pay(world, artifact, solar)

    captured = _exchange_water(world, artifact, site, 0.5 * (temperature + solar))
    wanted = _flux(world, artifact, Actuator.REMOVE_CONTAMINATION, Service.REMEDIATION)
    removed = -_shift(world, Sensor.CONTAMINATION, site, -wanted, 0.0)
    wanted = _flux(world, artifact, Actuator.EMIT_SIGNAL, Service.ECOLOGICAL_SUPPORT)
    emitted = _shift(world, Sensor.NUTRIENTS, site, wanted, k.FERTILE_GROUND)
    grown = min(k.GROWTH_YIELD * world.bench.requests[Actuator.GROW.value], 1.0 - body.maturity)
    body.maturity += grown
    healed = _weather_and_heal(world, artifact, stress)
    if held or captured + removed + emitted + grown + healed > 0:
        artifact.driven = tick + 1

    ideal = min(1.0, max(0.0, 0.1 + solar - 0.3 * temperature - body.storm))
    match = max(0.0, 1.0 - abs(body.opening - ideal) / k.OPENING_TOLERANCE) if held else 0.0
    load = saturate(moisture + 0.5 * (1.0 - nutrients), k.HALF_LOAD) * (1.0 - 0.3 * body.opening)
    fertility = (1.0 - nutrients) * (1.0 - contamination)
    work[Service.WATER_CAPTURE.value] = saturate(captured, k.HALF_CAPTURE)
    work[Service.REMEDIATION.value] = saturate(removed, k.HALF_REMEDIATION)
    work[Service.STRUCTURAL_SUPPORT.value] = load * saturate(body.mass / GRAMS, k.HALF_BULK)
    work[Service.ADAPTIVE_REGULATION.value] = match * saturate(stress, k.HALF_STRESS)
    work[Service.SELF_MAINTENANCE.value] = healed * saturate(stress, k.HALF_STRESS)
    work[Service.ECOLOGICAL_SUPPORT.value] = saturate(emitted * fertility, k.HALF_NUTRIENTS)

    vigour = max(0.0, health(body)) * (k.IMMATURE_OUTPUT + (1.0 - k.IMMATURE_OUTPUT) * body.maturity)
    recent = body.history[tick % WINDOW]
    for slot in range(SERVICES):
        supplied = int(work[slot] * artifact.traits.aptitudes[slot] * vigour * SERVICE_UNIT)
        artifact.totals[slot] += supplied - int(recent[slot])
        recent[slot] = supplied
