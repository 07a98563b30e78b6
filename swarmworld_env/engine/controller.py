"""The controller machine: straight-line code over registers that start each tick at zero.

Hundreds of different programs defeat a processor's branch prediction. So the machine works out every
operation's result and picks one by index, which takes about half the time of branching on it.
"""

from swarmworld_env.engine.codes import Actuator, Op, Sensor
from swarmworld_env.engine.constants import MICRO, PROPERTIES, REGISTER_BOUND, REGISTERS, REQUEST_CAP, ROLES
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Artifact, Program
from swarmworld_env.engine.world import World

UNSET = -1.0
"""The opening requested by a program that does not set it."""


@rule
def _read_sensors(world: World, artifact: Artifact, site: int) -> None:
    sensors, body = world.bench.sensors, artifact.body
    for role in range(ROLES):
        sensors[role] = world.fields[world.rules.roles[role], site]
    sensors[Sensor.HEALTH.value] = 1.0 - body.damage - body.wear
    sensors[Sensor.MATURITY.value] = body.maturity
    sensors[Sensor.STORED_WATER.value] = body.water / artifact.traits.water_capacity
    sensors[Sensor.RESERVE.value] = body.reserve / artifact.traits.reserve_capacity
    sensors[Sensor.OPENING.value] = body.opening
    sensors[Sensor.STORM.value] = body.storm
    for slot in range(PROPERTIES):
        sensors[Sensor.STIFFNESS + slot] = body.properties[slot]


@rule
def run_controller(world: World, artifact: Artifact, site: int, program: Program) -> None:
    """Leave the total request to each actuator on the bench."""
    bench, code = world.bench, world.code[program.start : program.start + program.length]
    registers, requests, sensors, results = bench.registers, bench.requests, bench.sensors, bench.results
    for slot in range(REGISTERS):
        registers[slot] = 0.0
    for slot in range(len(requests)):
        requests[slot] = UNSET if slot == Actuator.SET_OPENING else 0.0
    _read_sensors(world, artifact, site)
    for row in range(len(code)):
        instruction = code[row]
        op, target, source = instruction.op, instruction.target, instruction.left
        left, right = registers[source % REGISTERS], registers[instruction.right]
        if op == Op.ACTUATE:
            if target == Actuator.SET_OPENING:
                requests[target] = min(1.0, max(0.0, left))
            else:
                requests[target] = min(REQUEST_CAP, requests[target] + max(0.0, left))
            continue
        if source > Sensor.QUALITY:
            sensors[source] = world.fields[source - Sensor.QUALITY - 1, site]
        results[Op.SENSE.value] = sensors[source]
        results[Op.CONST.value] = instruction.constant / MICRO
        results[Op.COPY.value] = left
        results[Op.ADD.value] = left + right
        results[Op.SUB.value] = left - right
        results[Op.MUL.value] = left * right
        results[Op.MIN.value] = min(left, right)
        results[Op.MAX.value] = max(left, right)
        results[Op.LT.value] = left < right
        results[Op.GT.value] = left > right
        registers[target] = min(REGISTER_BOUND, max(-REGISTER_BOUND, results[op]))
