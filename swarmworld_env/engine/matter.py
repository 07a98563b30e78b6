"""Verbs that move raw matter: `harvest`, `deposit`, `withdraw`, `trade` and `metabolize`."""

from swarmworld_env.engine.codes import NOBODY, NONE, Account, Flow, Outcome
from swarmworld_env.engine.constants import ENERGY_PER_MASS, FULL_ENERGY, GRAMS, MAX_STOCKED, RESOURCES, TOUCH
from swarmworld_env.engine.geography import agent_within, underfoot
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.ledger import book, book_loss, book_transfer
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.state import Agent, Cell, Command, Event
from swarmworld_env.engine.world import World


@rule
def total(masses: Array) -> int:
    grams = 0
    for resource in range(RESOURCES):
        grams += int(masses[resource])
    return grams


@rule
def room(world: World, agent: Agent) -> int:
    return int(world.rules.inventory) - total(agent.inventory)


@rule
def lying_on(world: World, cell: Cell) -> int:
    """Whole grams. A deposit regrows by fractions, so its mass is a float, where 19 can be 18.999…"""
    return int(world.deposits[cell.deposit].mass * GRAMS + 1e-9)


@rule
def harvestable(world: World, agent: Agent) -> int:
    return lying_on(world, underfoot(world, agent))


@rule
def harvest(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    """Take one tick's worth. It ends early, as a success, once the cell is bare or the agent is full."""
    cell, lying, space = underfoot(world, agent), harvestable(world, agent), room(world, agent)
    if command.amount <= 0:
        return Outcome.TOO_LITTLE
    if lying == 0:
        return Outcome.NOTHING_HERE
    if space == 0:
        return Outcome.NO_ROOM
    grams = min(min(lying, space), int(min(command.amount - attempt.amount, world.rules.harvest_rate)))
    deposit = world.deposits[cell.deposit]
    deposit.mass = max(0.0, deposit.mass - grams / GRAMS)
    agent.inventory[cell.resource] += grams
    book_loss(world, Account.DEPOSITS, Flow.HARVEST, grams)
    book(world, Account.CARRIED, Flow.HARVEST, grams / GRAMS)
    attempt.resource = cell.resource
    attempt.amount += grams
    if attempt.amount == command.amount:
        return Outcome.OK
    return Outcome.CUT_SHORT if grams in (lying, space) else Outcome.UNDER_WAY


@rule
def _hand_over(source: Array, target: Array, command: Command, attempt: Event) -> None:
    source[command.resource] -= command.amount
    target[command.resource] += command.amount
    attempt.amount = command.amount


@rule
def deposit(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    depot = underfoot(world, agent).depot
    if command.amount <= 0:
        return Outcome.TOO_LITTLE
    if depot == NONE:
        return Outcome.NO_DEPOT
    if agent.inventory[command.resource] < command.amount:
        return Outcome.NOT_HELD
    if world.depots[depot].masses[command.resource] > MAX_STOCKED - command.amount:
        return Outcome.NO_ROOM
    _hand_over(agent.inventory, world.depots[depot].masses, command, attempt)
    book_transfer(world, Account.CARRIED, Account.DEPOTS, int(command.amount))
    return Outcome.OK


@rule
def withdraw(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    depot = underfoot(world, agent).depot
    if command.amount <= 0:
        return Outcome.TOO_LITTLE
    if depot == NONE:
        return Outcome.NO_DEPOT
    if world.depots[depot].masses[command.resource] < command.amount:
        return Outcome.NOT_IN_DEPOT
    if room(world, agent) < command.amount:
        return Outcome.NO_ROOM
    _hand_over(world.depots[depot].masses, agent.inventory, command, attempt)
    book_transfer(world, Account.DEPOTS, Account.CARRIED, int(command.amount))
    return Outcome.OK


@rule
def trade(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    taker = agent_within(world, agent, command.to, TOUCH)
    if command.amount <= 0:
        return Outcome.TOO_LITTLE
    if taker == NOBODY:
        return Outcome.NOT_NEARBY
    if agent.inventory[command.resource] < command.amount:
        return Outcome.NOT_HELD
    if room(world, world.agents[taker]) < command.amount:
        return Outcome.NO_ROOM
    _hand_over(agent.inventory, world.agents[taker].inventory, command, attempt)
    attempt.to = taker
    return Outcome.OK


@rule
def metabolize(world: World, agent: Agent, command: Command, attempt: Event) -> Outcome:
    if command.amount <= 0:
        return Outcome.TOO_LITTLE
    if world.rules.food[command.resource] == 0:
        return Outcome.NOT_FOOD
    if agent.inventory[command.resource] < command.amount:
        return Outcome.NOT_HELD
    gain = command.amount / GRAMS * world.rules.food[command.resource] * ENERGY_PER_MASS
    gain = min(gain, FULL_ENERGY - agent.energy)
    agent.inventory[command.resource] -= command.amount
    agent.energy += gain
    attempt.amount = command.amount
    book_loss(world, Account.CARRIED, Flow.METABOLISM, int(command.amount))
    book(world, Account.ENERGY, Flow.METABOLISM, gain)
    return Outcome.OK
