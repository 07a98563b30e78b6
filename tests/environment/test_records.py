"""Provenance, lineage and inventions are derived by the simulator."""

import hashlib

import pytest

import swarmworld_env as sw
from tests.environment.stage import DESIGN, KELP, PROGRAM, RECIPE, SHELL, WASHER, Stage, act, go

# A design that the physics rewards, whatever its coefficients: heavy, grown and busy.
STRONG = {
    "mass": 8,
    "program": ["const r0 0.008", "actuate grow r0", "actuate remove_contamination r0", "actuate heal r0"],
    "design": DESIGN | {"geometry": {"surface_area": 3, "branching": 1, "anisotropy": 0, "curvature": 0}},
}


def test_material_credit_follows_mass_through_trades_and_depots():
    stage = Stage(n_agents=4)
    stage.do(go(WASHER), agent=3)  # stands by, and so contributes nothing
    stage.do(go(KELP), act("harvest", amount=1), go(WASHER))
    stage.do(
        go(KELP), act("harvest", amount=1), go(WASHER), act("deposit", resource="KELP", amount=1), agent=1
    )
    gift = act("trade", to="agent_0", resource="SHELL", amount=2)
    stage.do(go(SHELL), act("harvest", amount=3), go(WASHER), gift, agent=2)
    recipe = RECIPE | {"inputs": [{"resource": "KELP", "mass": 1}, {"resource": "SHELL", "mass": 2}]}
    stage.do(act("withdraw", resource="KELP", amount=1), act("formulate", recipe=recipe), act("process"))
    stage.do(act("build", design=DESIGN))
    (artifact,) = stage.env.records.artifacts()
    assert artifact.matter == pytest.approx({"agent_0": 0.45, "agent_1": 0.45, "agent_2": 1.8})
    assert artifact.labour == {"agent_0": ("build",)}
    assert artifact.evidence == {}


def test_salvaged_matter_keeps_its_harvester():
    stage = Stage()
    name = stage.build(mass=8)
    stage.do(go((9, 9)), act("dismantle", artifact=name), act("formulate", recipe=RECIPE), agent=1)
    stage.do(go(WASHER), act("process"), act("build", design=DESIGN), agent=1)
    first, second = stage.env.records.artifacts()
    assert first.ended is not None
    assert second.matter == pytest.approx({"agent_0": 1.8})


def test_a_parent_must_be_known_and_gives_evidence_not_credit():
    stage = Stage()
    parent = stage.build()
    stage.do(act("publish", text="see this", evidence=["last"]))
    stage.build(cell=(11, 11), agent=1, parents=[parent], program=None)
    child = stage.env.records.artifacts()[1]
    assert (child.parents, child.contributors) == ((parent,), {"agent_1"})
    assert set(child.evidence.values()) == {"agent_0"}


def test_a_program_is_named_by_the_hash_of_its_canonical_lines():
    expected = hashlib.sha256(b"const r0 0.5\nsense r1 moisture").hexdigest()
    assert sw.program_id(["const r0 0.5", "sense r1 moisture"]) == expected
    assert sw.program_id("CONST  R0, 5e-1\r\n\nsense r1 water_availability\n") == expected


def test_the_registry_keeps_lineage_reuse_and_inert_forks():
    stage = Stage()
    name = stage.build()
    stronger = ["const r0 0.02", *PROGRAM[1:]]
    renamed = ["sense r9 solar", *(line.replace("r0", "r5") for line in stronger)]
    stage.do(go((9, 9)), act("inspect", artifact=name), agent=1)
    stage.do(act("fork_program", artifact=name, parent=sw.program_id(PROGRAM), program=stronger), agent=1)
    stage.do(act("fork_program", artifact=name, parent="last", program=renamed), agent=1)
    stage.do(act("install_program", artifact=name, program=PROGRAM), agent=1)
    stage.do(go((9, 9)), act("install_program", artifact=name, program=PROGRAM), agent=2)
    root, child, inert = stage.env.records.programs()
    assert [program.depth for program in (root, child, inert)] == [0, 1, 1]
    assert (child.parent, root.children) == (root.id, (child.id,))
    assert child.diff[:2] == ("-const r0 0.01", "+const r0 0.02")
    assert [use.inert for use in (*child.installations, *inert.installations)] == [False, True]
    assert [use.reused for use in root.installations] == [False, True, False]
    assert root.authors == ("agent_0", "agent_2")


def test_ids_do_not_depend_on_what_others_did():
    def ids(with_others):
        stage = Stage()
        stage.step({"agent_1": {"plan": [act("inspect")] * 5 if with_others else []}})
        return stage.build(tested=True), stage.do(act("message", text="done")).subject

    assert ids(True) == ids(False)


def inventions(stage):
    stage.run(150)
    assert stage.env.summary().best_final_performance > 0.15
    return stage.env.summary().validated_inventions


def test_an_invention_is_granted_once_and_never_revoked():
    stage = Stage()
    stage.build(tested=True, **STRONG)
    assert inventions(stage) == 1
    stage.build(cell=(18, 3), tested=True, **STRONG)
    assert inventions(stage) == 1
    stage.do(go((9, 9)), act("dismantle", artifact=stage.env.records.artifacts()[0].id))
    assert stage.env.summary().validated_inventions == 1


@pytest.mark.parametrize(
    "lack", [{"tested": False}, {"design": STRONG["design"] | {"inspirations": " "}}], ids=["test", "text"]
)
def test_an_invention_needs_a_test_and_all_five_texts(lack):
    stage = Stage()
    stage.build(**{"tested": True, **STRONG, **lack})
    assert inventions(stage) == 0


def test_an_invention_needs_a_useful_material():
    stage = Stage()
    stage.make_batch(mass=8, intensity=0.5)
    stage.do(
        go((6, 2)), act("test"), go((9, 9)), act("build", design=STRONG["design"], program=STRONG["program"])
    )
    assert inventions(stage) == 0


def test_an_invention_needs_a_program_that_drives_something():
    def granted(program):
        stage = Stage()
        geometry = {"layers": 16, "surface_area": 3, "channel_density": 0, "modularity": 0, "connectivity": 1}
        stage.build(
            tested=True, mass=8, design=DESIGN | {"geometry": geometry | {"branching": 0}}, program=program
        )
        return inventions(stage)

    assert granted(["const r0 0.01", "actuate grow r0"]) == 1
    assert granted(["sense r0 solar", "actuate grow r1"]) == 0


def test_pooled_inventions_are_judged_jointly():
    stage = Stage(condition="independent-search")
    for agent in range(2):
        stage.build(agent=agent, tested=True, **STRONG)
    assert inventions(stage) == 1
    assert sum(artifact.invented is not None for artifact in stage.env.records.artifacts()) == 2
    assert stage.env.summary().pooled.validated_inventions == 1


def test_dismantling_with_no_room_credits_no_one():
    stage = Stage(inventory=2)
    name = stage.build(cell=KELP)
    stage.do(go(KELP), act("harvest", amount=2), act("dismantle", artifact=name), agent=1)
    stage.do(
        act("formulate", recipe=RECIPE), go(WASHER), act("process"), act("build", design=DESIGN), agent=1
    )
    assert stage.env.records.artifacts()[1].contributors == {"agent_1"}
