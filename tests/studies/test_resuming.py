import shutil
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import pytest

from swarmworld_env import InputError
from swarmworld_env.errors import Halted
from swarmworld_env.evaluation import open_study, run_study
from swarmworld_env.policies import RandomPolicy
from tests.studies.societies import TINY, on_threads, outcome


def test_a_failed_cell_stops_no_other_is_no_zero_and_is_tried_again(tmp_path, cues, on_cue):
    (cues / "fail-1").touch()
    study = on_threads(tmp_path / "out", policy=on_cue)
    assert {row["seed"] for row in study.results()} == {2}
    assert {row["seeds"] for row in study.contrasts()} == {1}
    assert study.portfolio_report().status == "partial"
    assert [details.splitlines()[0] for details in study.failures.values()] == [
        "KeyError: 'a slip in the policy'"
    ] * 2
    (cues / "fail-1").unlink()
    (cues / "started").unlink()
    assert not on_threads(study.path, policy=on_cue).missing
    assert (cues / "started").read_text().split() == ["1", "1"]
    assert not any((study.path / "failures").iterdir())


def test_a_policy_halts_the_study_and_resuming_gives_the_same_result(tmp_path, cues, on_cue):
    (cues / "halt-2").touch()
    with pytest.raises(Halted, match="budget"):
        on_threads(tmp_path / "out", policy=on_cue)
    halted = open_study(tmp_path / "out")
    assert halted.finished
    assert not halted.failures
    (cues / "halt-2").unlink()
    assert outcome(on_threads(halted.path, 2, policy=on_cue).path) == outcome(
        on_threads(tmp_path / "whole").path
    )


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"ticks": 7}, "ticks"),
        ({"seeds": [1, 3]}, "seeds"),
        ({"policy": "heuristic"}, "policy"),
        ({"options": {}}, "32"),
    ],
)
def test_a_changed_experiment_is_refused_and_nothing_is_lost(tmp_path, change, named):
    design = {"conditions": "full", "seeds": [1]}
    before = outcome(on_threads(tmp_path, **design).path)
    with pytest.raises(InputError, match=f"different experiment.*{named}"):
        on_threads(tmp_path, **design | change)
    assert outcome(tmp_path) == before


def test_the_same_experiment_spelt_another_way_resumes(tmp_path):
    on_threads(tmp_path)
    spelt = {"conditions": "Independent_Search, full", "seeds": "2,1", "checkpoints": 6, "policy": "Random"}
    assert not on_threads(tmp_path, **spelt, options=TINY["options"] | {"plan_limit": 12}).missing


def test_an_edit_to_what_the_policy_imports_is_a_changed_experiment(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited_policy.py").write_text("from edited_base import Base\nclass Mine(Base): pass\n")
    base = tmp_path / "edited_base.py"
    base.write_text("from swarmworld_env.policies import RandomPolicy as Base\n")
    design = {"conditions": "full", "seeds": 1, "policy": "edited_policy:Mine"}
    on_threads(tmp_path / "out", **design)
    base.write_text(base.read_text() + "SPEED = 2\n")
    with pytest.raises(InputError, match="source was edited"):
        on_threads(tmp_path / "out", **design)
    on_threads(tmp_path / "out", **design, accept_edited_policy=True)
    assert len(on_threads(tmp_path / "out", **design).record["policy_sources"]) == 2


def test_a_second_writer_is_refused_while_the_first_goes_on(tmp_path):
    refusals = []

    def intrude(cell):
        with pytest.raises(InputError, match="another process") as refusal:
            on_threads(tmp_path)
        refusals.append(refusal)
        return RandomPolicy()

    assert not on_threads(tmp_path, make_policy=intrude).missing
    assert len(refusals) == 4


def test_long_cells_go_first_and_progress_ends_at_one(tmp_path):
    seen = []
    on_threads(tmp_path, populations=[1, 2], seeds=1, on_progress=seen.append, statistics=False)
    order = [(step.cell.condition, step.cell.population) for step in seen if step.cell]
    assert (order[0], order[-1]) == (("independent-search", 2), ("full", 1))
    assert [step.share for step in seen] == sorted(step.share for step in seen)
    assert (seen[-1].ended, seen[-1].share, seen[-1].seconds_left) == (4, 1, 0)


def test_without_scipy_a_study_fails_before_it_starts_or_runs_without_contrasts(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    with pytest.raises(InputError, match=r"extra analysis.*--no-statistics"):
        on_threads(tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert len(on_threads(tmp_path / "out", statistics=False).results()) == 4
    monkeypatch.undo()
    assert (on_threads(tmp_path / "out").path / "contrasts.csv").exists()


@pytest.mark.parametrize(
    "bad", [{"policy": "nowhere:Thing"}, {"policy": "json:JSONDecoder"}, {"jobs": 0}, {"scenario": "x"}]
)
def test_what_would_fail_every_cell_is_refused_before_a_folder_is_made(tmp_path, bad):
    with pytest.raises(InputError):
        run_study(out=tmp_path / "out", **TINY | bad)
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_results_is_not_overwritten(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with ThreadPoolExecutor(1) as executor, pytest.raises(InputError, match="choose another folder"):
        run_study(out=tmp_path, executor=executor, **TINY)
    assert (tmp_path / "results.csv").read_text() == "mine"


def test_an_edited_cell_is_not_built_upon_and_deleting_it_mends_the_study(tmp_path):
    study = on_threads(tmp_path, conditions="full")
    before, file = outcome(tmp_path), study.folder(study.cells[0]) / "summary.json"
    file.write_text(file.read_text().replace('"validated_inventions": 0', '"validated_inventions": 9'))
    with pytest.raises(InputError, match=r"edited.*delete it"):
        on_threads(tmp_path, conditions="full")
    shutil.rmtree(file.parent)
    assert outcome(on_threads(tmp_path, conditions="full").path) == before


NOTEBOOK = """
from swarmworld_env.policies import RandomPolicy
LIMIT, calls = 3, []
def chosen(agent):
    return agent in {"agent_0", "agent_1"}
class Mine(RandomPolicy):
    def act(self, observations):
        calls.append(LIMIT)
        return {agent: plan for agent, plan in super().act(observations).items() if chosen(agent)}
"""


@pytest.mark.parametrize("edit", [("= 3", "= 4"), ("agent_1", "agent_2"), ("if chosen", "if not chosen")])
def test_an_edit_to_a_class_in_a_notebook_is_a_changed_experiment(tmp_path, monkeypatch, edit):
    notebook = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)

    def run(source):
        exec(source, vars(notebook))
        return on_threads(tmp_path, conditions="full", seeds=1, policy=notebook.Mine)

    assert not run(NOTEBOOK).missing
    assert not run("unrelated = 1  # moves every line\n" + NOTEBOOK).missing
    with pytest.raises(InputError, match="source was edited"):
        run(NOTEBOOK.replace(*edit))


@pytest.mark.parametrize("change", [{"policy": "heuristic"}, {"ticks": 7}])
def test_cells_that_all_come_from_another_study_are_refused(tmp_path, change):
    design = {"conditions": "full", "seeds": 1}
    ours, theirs = on_threads(tmp_path / "a", **design), on_threads(tmp_path / "b", **design | change)
    shutil.copytree(theirs.path / "cells", ours.path / "cells", dirs_exist_ok=True)
    with pytest.raises(InputError, match="another experiment"):
        on_threads(ours.path, **design)


def test_a_folder_of_the_users_own_is_left_alone(tmp_path):
    (tmp_path / ".work").mkdir()
    on_threads(tmp_path, conditions="full", seeds=1)
    assert (tmp_path / ".work").exists()


def test_a_contrast_says_when_a_seed_lost_a_trial(tmp_path):
    study = on_threads(tmp_path, trials=2)
    assert not any("fewer trials" in row["note"] for row in study.contrasts())
    shutil.rmtree(study.folder(study.cells[0]))
    assert all("fewer trials" in row["note"] for row in open_study(tmp_path).contrasts())


def test_workers_whose_zlib_packs_differently_still_had_the_same_world(tmp_path, monkeypatch):
    study = on_threads(tmp_path)
    before = outcome(tmp_path)
    shutil.rmtree(study.folder(study.cells[0]))
    compress = zlib.compress
    monkeypatch.setattr(zlib, "compress", lambda data, level: compress(data, 0))
    assert on_threads(tmp_path).audit().passed
    assert outcome(tmp_path) == before
