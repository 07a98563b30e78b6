"""The flux ledger. Each account's flows add up to the stock that it follows."""

from swarmworld_env.engine.codes import Account, Flow
from swarmworld_env.engine.constants import GRAMS
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.world import World


@rule
def book(world: World, account: Account, flow: Flow, amount: float) -> None:
    world.header.ledger[account.value, flow.value] += amount


@rule
def book_loss(world: World, account: Account, flow: Flow, grams: int) -> None:
    book(world, account, flow, -grams / GRAMS)


@rule
def book_transfer(world: World, source: Account, target: Account, grams: int) -> None:
    book(world, source, Flow.TRANSFER, -grams / GRAMS)
    book(world, target, Flow.TRANSFER, grams / GRAMS)
