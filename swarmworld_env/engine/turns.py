"""One agent's turn: at most one action, checked before anything changes."""

from swarmworld_env.engine import construction, matter, programs, social, workshop
from swarmworld_env.engine.codes import NOBODY, NONE, Account, Flow, NoteKind, Outcome, Verb
from swarmworld_env.engine.constants import ACTION_ENERGY, STEP_ENERGY
from swarmworld_env.engine.events import log_attempt
from swarmworld_env.engine.inspection import inspect
from swarmworld_env.engine.jit import rule
from swarmworld_env.engine.knowledge import write_note
from swarmworld_env.engine.ledger import book
from swarmworld_env.engine.maps import survey_sight
from swarmworld_env.engine.movement import can_reach, move, next_step
from swarmworld_env.engine.schedule import action_id, commit, first_serial
from swarmworld_env.engine.state import Action, Agent, Command, Event
from swarmworld_env.engine.world import World

FREE_VERBS = 1 << Verb.WAIT | 1 << Verb.HARVEST | 1 << Verb.METABOLIZE
"""All that an exhausted agent can still do."""
_SURVEYING_VERBS = 1 << Verb.INSPECT | 1 << Verb.HARVEST | 1 << Verb.BUILD | 1 << Verb.DISMANTLE


@rule
def take_turn(world: World, agent: Agent) -> None:
    attempt = world.attempts[agent.row]
    if agent.incoming >= 0:
        if agent.busy:
            _conclude(world, agent, attempt, Outcome.CUT_SHORT)
        commit(agent, world.rules, int(world.header.tick))
    if agent.head == agent.length or not agent.present:
        return
    action = world.queue[int(agent.row) * int(world.rules.queue_rows) + int(agent.head)]
    command, verb = action.command, int(action.command.verb)
    if not agent.busy:
        _begin(world, agent, command, attempt)
    answered = social.answerable(world, agent, command.reply_to) if command.reply_to != NONE else NONE
    if not world.rules.verbs >> verb & 1:
        outcome = Outcome.FORBIDDEN
    elif command.reply_to != NONE and answered == NONE:
        outcome = Outcome.UNKNOWN_MESSAGE
    elif world.rules.energy and agent.energy == 0 and not FREE_VERBS >> verb & 1:
        outcome = Outcome.EXHAUSTED
    else:
        outcome = _perform(world, agent, action, attempt)

    if outcome > Outcome.UNDER_WAY:
        # An action that got part of the way has changed the world, so it did not fail.
        _conclude(world, agent, attempt, Outcome.CUT_SHORT if agent.busy else outcome)
        return
    if world.rules.energy and not FREE_VERBS >> verb & 1:
        cost = min(agent.energy, STEP_ENERGY if verb <= Verb.MOVE_TO else ACTION_ENERGY)
        agent.energy -= cost
        book(world, Account.ENERGY, Flow.LABOUR, -cost)
    if outcome == Outcome.UNDER_WAY:
        agent.busy = True
        return
    if _SURVEYING_VERBS >> verb & 1:
        survey_sight(world, agent)
    if answered != NONE:
        write_note(world, agent, NoteKind.FULFILMENT, attempt).basis = answered
    _conclude(world, agent, attempt, outcome)


@rule
def _begin(world: World, agent: Agent, command: Command, attempt: Event) -> None:
    attempt.id = action_id(agent.index, first_serial(agent, world.rules) + int(agent.head))
    attempt.agent, attempt.verb, attempt.outcome = agent.row, command.verb, Outcome.UNDER_WAY
    attempt.resource, attempt.to, attempt.amount = command.resource, NOBODY, 0
    attempt.batch = attempt.artifact = attempt.note = NONE


@rule
def _conclude(world: World, agent: Agent, attempt: Event, outcome: Outcome) -> None:
    attempt.outcome, attempt.tick, attempt.x, attempt.y = outcome, world.header.tick, agent.x, agent.y
    agent.busy = False
    agent.head += 1
    log_attempt(world, attempt)


@rule
def _perform(world: World, agent: Agent, action: Action, attempt: Event) -> Outcome:
    command = action.command
    verb = command.verb
    if verb == Verb.MOVE or verb == Verb.MOVE_TO:
        return _walk(world, agent, command)
    if verb == Verb.INSPECT:
        return inspect(world, agent, command, attempt)
    if verb == Verb.HARVEST:
        return matter.harvest(world, agent, command, attempt)
    if verb == Verb.DEPOSIT:
        return matter.deposit(world, agent, command, attempt)
    if verb == Verb.WITHDRAW:
        return matter.withdraw(world, agent, command, attempt)
    if verb == Verb.TRADE:
        return matter.trade(world, agent, command, attempt)
    if verb == Verb.METABOLIZE:
        return matter.metabolize(world, agent, command, attempt)
    if verb == Verb.FORMULATE or verb == Verb.COMBINE_DESIGN:
        return workshop.formulate(world, agent, action, attempt)
    if verb == Verb.PROCESS:
        return workshop.process(world, agent, command, attempt)
    if verb == Verb.TEST:
        return workshop.assay(world, agent, command, attempt)
    if verb == Verb.BUILD:
        return construction.build(world, agent, action, attempt)
    if verb == Verb.REPAIR:
        return construction.repair(world, agent, command, attempt)
    if verb == Verb.DISMANTLE:
        return construction.dismantle(world, agent, command, attempt)
    if verb == Verb.INSTALL_PROGRAM or verb == Verb.FORK_PROGRAM:
        return programs.install(world, agent, action, attempt)
    if verb == Verb.MESSAGE:
        return social.message(world, agent, command, attempt)
    if verb == Verb.PUBLISH:
        return social.publish(world, agent, action, attempt)
    if verb == Verb.TEACH:
        return social.teach(world, agent, action, attempt)
    if verb == Verb.CLAIM_TASK:
        return social.claim_task(world, agent, command, attempt)
    return Outcome.OK


@rule
def _walk(world: World, agent: Agent, command: Command) -> Outcome:
    direction, x, y = int(command.direction), int(command.x), int(command.y)
    if command.verb == Verb.MOVE_TO:
        if x == agent.x and y == agent.y:
            return Outcome.OK
        if not can_reach(world, agent, x, y):
            return Outcome.NO_PATH
        direction = next_step(world, agent, x, y)
    outcome = move(world, agent, direction)
    return Outcome.UNDER_WAY if command.verb == Verb.MOVE_TO and (x != agent.x or y != agent.y) else outcome
