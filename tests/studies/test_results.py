import csv
import json
import shutil
from statistics import mean, stdev

import jsonschema
import pytest

from swarmworld_env import InputError, Portfolio
from swarmworld_env.evaluation import Cell, evaluate_frozen, open_study
from tests.studies.societies import on_threads

HELD_OUT = "held_out_resilience_auc"


def summary(study, condition, seed):
    return json.loads((study.path / "cells" / f"{condition}-n3-s{seed}-t0" / "summary.json").read_text())


def table(study, name):
    with (study.path / name).open(newline="") as file:
        return list(csv.DictReader(file))


def checked_report(study):
    report = json.loads((study.path / "portfolio_report.json").read_text())
    jsonschema.validate(report, json.loads((study.path / "portfolio_report.schema.json").read_text()))
    return report


def test_results_have_a_row_for_each_condition_population_seed_and_checkpoint(built):
    rows = {(row["condition"], row["seed"], row["checkpoint"]): row for row in table(built, "results.csv")}
    assert len(rows) == 2 * 3 * 2
    alone, row = summary(built, "independent-search", 2), rows["independent-search", "2", "240"]
    assert float(row[HELD_OUT]) == alone["endpoints"][HELD_OUT] > 0
    assert float(row[f"pooled_{HELD_OUT}"]) == alone["pooled"][HELD_OUT]
    assert row[f"best_member_{HELD_OUT}"] == alone["best_members"][HELD_OUT]
    assert rows["full", "2", "240"][f"pooled_{HELD_OUT}"] == ""
    early = rows["independent-search", "2", "120"]
    assert 0 < int(early["decisions"]) < int(row["decisions"]) == alone["counts"]["decisions"]


@pytest.mark.parametrize(("control", "part"), [("envelope", "endpoints"), ("pooled", "pooled")])
def test_contrasts_pair_by_seed(built, control, part):
    gains = [
        summary(built, "full", seed)["endpoints"][HELD_OUT]
        - summary(built, "independent-search", seed)[part][HELD_OUT]
        for seed in (1, 2, 3)
    ]
    place = control, "240", HELD_OUT
    (row,) = (
        r for r in table(built, "contrasts.csv") if (r["control"], r["checkpoint"], r["endpoint"]) == place
    )
    assert (float(row["difference"]), float(row["sd"])) == pytest.approx((mean(gains), stdev(gains)))
    assert (row["seeds"], row["smallest_p"]) == ("3", "0.25")
    assert built.contrast(HELD_OUT, "full", pooled=control == "pooled").low == float(row["low"])


def test_the_portfolio_report_follows_its_schema_and_agrees_with_the_saved_portfolios(built):
    report = checked_report(built)
    (group,) = (g for g in report["groups"] if (g["condition"], g["checkpoint"]) == ("full", 240))
    folders = [built.folder(Cell("full", 3, seed)) for seed in (1, 2, 3)]
    assays = [evaluate_frozen(Portfolio.load(folder / "portfolio.zip"), [9203]) for folder in folders]
    values = [assay.resilience_auc for assay in assays]
    weather = group["evaluation_seeds"][2]
    assert (report["status"], weather["seed"]) == ("scored", 9203)
    assert weather["resilience_auc"] == pytest.approx({"n": 3, "mean": mean(values), "sd": stdev(values)})
    for service, scores in weather["service_auc"].items():
        assert scores["mean"] == pytest.approx(mean(getattr(assay.service_auc, service) for assay in assays))
    assert all(
        part["n"] == 3 for g in report["groups"] for s in g["services"].values() for part in s.values()
    )


def test_with_nothing_to_score_the_report_is_unscored_and_null(tmp_path, cues, on_cue):
    (cues / "fail-1").touch()
    report = checked_report(on_threads(tmp_path / "out", seeds=[1], policy=on_cue))
    assert (report["status"], len(report["missing"])) == ("unscored", 2)
    assert report["groups"][0]["endpoints"][HELD_OUT] == {"n": 0, "mean": None, "sd": None}


def test_trials_differ_are_averaged_and_never_count_as_seeds(tmp_path):
    study = on_threads(tmp_path, trials=2)
    first, second = study.trials()[:2]
    assert first["final_state_digest"] != second["final_state_digest"]
    assert [(row["trials"], row["decisions"]) for row in study.results()] == [(2, 4)] * 4
    assert {row["seeds"] for row in study.contrasts()} == {2}
    assert study.audit().passed


def test_a_cell_from_another_protocol_fails_the_audit_and_its_contrast_is_refused(tmp_path):
    ours, cell = on_threads(tmp_path / "ours"), Cell("full", 2, 1)
    theirs = on_threads(tmp_path / "theirs", options={"width": 32, "height": 24, "macroturn": 2})
    with pytest.raises(InputError, match=r"refused.*macroturn"):
        ours.contrast(HELD_OUT, "full", "full", against=theirs)
    shutil.copytree(theirs.folder(cell), ours.folder(cell), dirs_exist_ok=True)
    mixed = open_study(ours.path)
    assert {"protocol", "decisions"} <= {finding.check for finding in mixed.audit().findings}
    assert all(row["difference"] is None and "refused" in row["note"] for row in mixed.contrasts())


def test_a_cell_from_another_world_fails_the_audit(tmp_path):
    study = on_threads(tmp_path)
    shutil.copytree(study.folder(Cell("full", 2, 2)), study.folder(Cell("full", 2, 1)), dirs_exist_ok=True)
    assert {finding.check for finding in open_study(tmp_path).audit().findings} == {
        "labels",
        "worlds",
        "spawns",
    }


def test_two_policies_can_be_compared_and_unequal_decisions_are_pointed_out(tmp_path, cues, on_cue):
    (cues / "idle-2").touch()
    idle, busy = on_threads(tmp_path / "idle", policy=on_cue), on_threads(tmp_path / "busy")
    effect = busy.contrast(HELD_OUT, "full", "full", against=idle)
    assert effect.seeds == 2
    assert "different numbers of decisions" in effect.note
