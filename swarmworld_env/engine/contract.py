"""Treatments, as sets of independent switches."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from swarmworld_env.engine.codes import Verb

Condition = Literal["full", "no-communication", "no-explicit-culture", "independent-search"]


class Contract(BaseModel):
    """What agents may do and see. What is off is gone from the action schema, the view and the engine."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    shared_world: bool = Field(True, description="All agents live in one world, not in a copy each.")
    messaging: bool = Field(True, description="`message`, and `reply_to` on any action.")
    archive: bool = Field(True, description="`publish`, `combine_design` and the archive in the view.")
    teaching: bool = Field(True, description="`teach`.")
    trade: bool = Field(True, description="`trade`.")
    task_board: bool = Field(True, description="`claim_task` and the board in the view.")
    depots: bool = Field(True, description="`deposit` and `withdraw`.")
    read_programs: bool = Field(True, description="Others' programs and recipes can be learnt.")
    read_design_text: bool = Field(True, description="Others' design texts can be read.")
    forking: bool = Field(True, description="`fork_program`.")
    see_artifacts: bool = Field(True, description="Others' artifacts can be seen and touched.")

    def removed_verbs(self) -> frozenset[Verb]:
        switches = {
            Verb.MESSAGE: self.messaging,
            Verb.PUBLISH: self.archive,
            Verb.COMBINE_DESIGN: self.archive,
            Verb.TEACH: self.teaching,
            Verb.TRADE: self.trade,
            Verb.CLAIM_TASK: self.task_board,
            Verb.DEPOSIT: self.depots,
            Verb.WITHDRAW: self.depots,
            Verb.FORK_PROGRAM: self.forking,
        }
        return frozenset(verb for verb, permitted in switches.items() if not permitted)


_SILENT = Contract(messaging=False, archive=False, teaching=False, trade=False, task_board=False)
_UNCULTURED = _SILENT.model_copy(update={"read_programs": False, "read_design_text": False, "forking": False})

CONTRACTS: dict[Condition, Contract] = {
    "full": Contract(),
    "no-communication": _SILENT,
    "no-explicit-culture": _UNCULTURED,
    "independent-search": _UNCULTURED.model_copy(update={"shared_world": False}),
}
