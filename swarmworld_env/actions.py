"""Plans and their actions. A model's docstring is its verb's entry in the manual."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from swarmworld_env.engine.constants import MAX_CITED
from swarmworld_env.records.designs import Design, Mass, Model, Name, Numeric, Recipe
from swarmworld_env.records.programs import Program
from swarmworld_env.scenarios.generator import MAX_SIDE

MAX_PLAN = 64

Id = Annotated[str, Field(max_length=64)]
"""An id, or "last" for the newest such thing that the agent made."""
Ids = Annotated[tuple[Id, ...], Field(min_length=1, max_length=MAX_CITED)]
Coordinate = Annotated[int, Field(ge=0, le=MAX_SIDE - 1), Numeric]
Remark = Annotated[str, Field(max_length=500)]


class BaseAction(Model):
    verb: str
    reply_to: Id | None = Field(
        None, description="The id of a message that this action answers. Its success records a fulfilment."
    )


class Wait(BaseAction):
    """Do nothing for a tick."""

    verb: Literal["wait"] = "wait"


class Move(BaseAction):
    """Step to the next cell. North lowers y and west lowers x. Agents may share a cell."""

    verb: Literal["move"] = "move"
    direction: Literal["north", "east", "south", "west"]


class MoveTo(BaseAction):
    """Walk a shortest path to a cell, one step a tick."""

    verb: Literal["move_to"] = "move_to"
    x: Coordinate
    y: Coordinate


class Inspect(BaseAction):
    """Gain citable evidence about your cell or, if one is named, about an artifact in touch."""

    verb: Literal["inspect"] = "inspect"
    artifact: Id | None = None


class Harvest(BaseAction):
    """Take the resource underfoot, over several ticks. It stops early if it runs out or you are full."""

    verb: Literal["harvest"] = "harvest"
    amount: Mass


class Deposit(BaseAction):
    """Leave matter in the shared depot of the workspace cell that you stand on."""

    verb: Literal["deposit"] = "deposit"
    resource: Name
    amount: Mass


class Withdraw(BaseAction):
    """Take matter from the shared depot of the workspace cell that you stand on."""

    verb: Literal["withdraw"] = "withdraw"
    resource: Name
    amount: Mass


class Formulate(BaseAction):
    """Turn matter that you hold into a private batch, anywhere. Its steps are still to be processed."""

    verb: Literal["formulate"] = "formulate"
    recipe: Recipe


class Process(BaseAction):
    """Run a batch's next steps, in order, as far as the cell that you stand on supports them."""

    verb: Literal["process"] = "process"
    batch: Id | None = None


class Test(BaseAction):
    """On a tester or on test ground, spend a small sample of a finished batch to learn its properties."""

    __test__ = False  # not one for pytest to collect
    verb: Literal["test"] = "test"
    batch: Id | None = None


class Build(BaseAction):
    """Turn a whole finished batch into an artifact on your cell, which must hold none."""

    verb: Literal["build"] = "build"
    design: Design
    batch: Id | None = None
    program: Program | None = None
    parents: Annotated[tuple[Id, ...], Field(max_length=MAX_CITED)] | None = Field(
        None, description="Artifacts that this one improves on, known to you from evidence."
    )


class Repair(BaseAction):
    """Restore the health of an artifact in touch, spending a little of your matter or else of its reserve."""

    verb: Literal["repair"] = "repair"
    artifact: Id


class Dismantle(BaseAction):
    """Remove an artifact in touch, whoever built it, and recover part of its mass."""

    verb: Literal["dismantle"] = "dismantle"
    artifact: Id


class InstallProgram(BaseAction):
    """Replace the controller of an artifact in touch."""

    verb: Literal["install_program"] = "install_program"
    artifact: Id
    program: Program


class ForkProgram(BaseAction):
    """Install a changed copy of a program that you know. `parent` is its id, or the first 8 digits of it."""

    verb: Literal["fork_program"] = "fork_program"
    artifact: Id
    parent: Id
    program: Program


class Message(BaseAction):
    """Speak to all within earshot, or to one of them. They read it at their next decision."""

    verb: Literal["message"] = "message"
    text: Remark
    to: Id | None = None


class Publish(BaseAction):
    """Add a finding to the archive that all can read, citing evidence that you own."""

    verb: Literal["publish"] = "publish"
    text: Annotated[str, Field(max_length=1000)]
    evidence: Ids


class Teach(BaseAction):
    """Give an agent within earshot lasting ownership of your evidence, and of the evidence it rests on."""

    verb: Literal["teach"] = "teach"
    to: Id
    evidence: Ids


class Trade(BaseAction):
    """Hand matter to an agent in touch."""

    verb: Literal["trade"] = "trade"
    to: Id
    resource: Name
    amount: Mass


class ClaimTask(BaseAction):
    """Say on the public board what you are working on. It grants nothing."""

    verb: Literal["claim_task"] = "claim_task"
    text: Remark


class CombineDesign(BaseAction):
    """As formulate, crediting publications by at least two different authors."""

    verb: Literal["combine_design"] = "combine_design"
    publications: Annotated[tuple[Id, ...], Field(min_length=2, max_length=MAX_CITED)]
    recipe: Recipe


class Metabolize(BaseAction):
    """Convert organic matter that you hold into energy."""

    verb: Literal["metabolize"] = "metabolize"
    resource: Name
    amount: Mass


Action = (
    Wait
    | Move
    | MoveTo
    | Inspect
    | Harvest
    | Deposit
    | Withdraw
    | Formulate
    | Process
    | Test
    | Build
    | Repair
    | Dismantle
    | InstallProgram
    | ForkProgram
    | Message
    | Publish
    | Teach
    | Trade
    | ClaimTask
    | CombineDesign
    | Metabolize
)
ACTIONS: dict[str, type[BaseAction]] = {
    model.model_fields["verb"].default: model for model in get_args(Action)
}


class ResearchState(Model):
    """An agent's private notes to itself. Its next view returns them."""

    goal: Remark = ""
    hypothesis: Remark = ""
    progress: Remark = ""
    next_checkpoint: Remark = ""
    collaboration_need: Remark = ""
    evidence_ids: Annotated[tuple[Id, ...], Field(max_length=16)] = Field(
        (), description="Records that you want to keep at hand."
    )


class Plan(Model):
    """Actions to attempt in order, one at a time. A new plan replaces what is left of the old."""

    research_state: ResearchState | None = None
    plan: Annotated[tuple[Annotated[Action, Field(discriminator="verb")], ...], Field(max_length=MAX_PLAN)]


@dataclass(frozen=True)
class Decision:
    """A policy may return this for a bare plan: a plan or a stated failure, with notes for the trace."""

    plan: Any = None
    failure: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
