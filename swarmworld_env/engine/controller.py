"""The controller machine: straight-line code over registers that start each tick at zero."""

from swarmworld_env.engine.codes import Actuator, Op, Sensor
from swarmworld_env.engine.constants import MICRO, REGISTER_BOUND, REGISTERS, REQUEST_CAP, ROLES
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.state import Artifact, Program
from swarmworld_env.engine.world import World

UNSET = -1.0
"""The opening requested by a program that does not set it."""


@rule
def _sense(world: World, artifact: Artifact, site: int, sensor: int) -> float:
    body = artifact.body
    if sensor < ROLES:
        return float(world.fields[world.rules.roles[sensor], site])
    if sensor > Sensor.QUALITY:
        return float(world.fields[sensor - Sensor.QUALITY - 1, site])
    if sensor >= Sensor.STIFFNESS:
        return float(body.properties[sensor - Sensor.STIFFNESS])
    if sensor == Sensor.HEALTH:
        return 1.0 - body.damage - body.wear
    if sensor == Sensor.MATURITY:
        return body.maturity
    if sensor == Sensor.STORED_WATER:
        return body.water / artifact.traits.water_capacity
    if sensor == Sensor.RESERVE:
        return body.reserve / artifact.traits.reserve_capacity
    return body.opening if sensor == Sensor.OPENING else body.storm


@rule
def run_controller(world: World, artifact: Artifact, site: int, program: Program) -> None:
    """Leave the total request to each actuator on the bench."""
    registers, requests, code = world.bench.registers, world.bench.requests, world.code
    for slot in range(REGISTERS):
        registers[slot] = 0.0
    for slot in range(len(requests)):
        requests[slot] = UNSET if slot == Actuator.SET_OPENING else 0.0
    for row in range(program.start, program.start + program.length):
        instruction = code[row]
        op, target = instruction.op, instruction.target
        if op == Op.SENSE:
            value = _sense(world, artifact, site, int(instruction.left))
        elif op == Op.CONST:
            value = instruction.constant / MICRO
        else:
            left, right = registers[instruction.left], registers[instruction.right]
            if op == Op.COPY:
                value = left
            elif op == Op.ADD:
                value = left + right
            elif op == Op.SUB:
                value = left - right
            elif op == Op.MUL:
                value = left * right
            elif op == Op.MIN:
                value = min(left, right)
            elif op == Op.MAX:
                value = max(left, right)
            elif op == Op.LT:
                value = 1.0 if left < right else 0.0
            elif op == Op.GT:
                value = 1.0 if left > right else 0.0
            elif target == Actuator.SET_OPENING:
                requests[target] = min(1.0, max(0.0, left))
                continue
            else:
                requests[target] = min(REQUEST_CAP, requests[target] + max(0.0, left))
                continue
        registers[target] = min(REGISTER_BOUND, max(-REGISTER_BOUND, value))
