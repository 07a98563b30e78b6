import hashlib
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from swarmworld_env import InputError
from swarmworld_env.cli import app
from swarmworld_env.evaluation import export_study, open_study, verify_study
from tests.studies.societies import on_threads, outcome

CELL = "cells/full-n3-s2-t0"


@pytest.fixture(scope="module")
def release(built, tmp_path_factory):
    return export_study(built.path, tmp_path_factory.mktemp("export") / "release")


def test_a_release_lists_every_file_and_reads_as_the_study_did(built, release):
    listed = dict(line.split("  ")[::-1] for line in (release.path / "SHA256SUMS").read_text().splitlines())
    files = [file for file in release.path.rglob("*") if file.is_file() and file.name != "SHA256SUMS"]
    assert listed == {
        str(f.relative_to(release.path)): hashlib.sha256(f.read_bytes()).hexdigest() for f in files
    }
    assert outcome(release.path) == outcome(built.path)
    assert open_study(release.path).results() == built.results()
    verdict = CliRunner().invoke(app, ["verify", str(release.path), "--json"], catch_exceptions=False)
    assert json.loads(verdict.stdout)["inventory_hash"] == release.inventory_hash


def append(file):
    file.write_bytes(file.read_bytes() + b"\n")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("contrasts.csv", append, "contrasts.csv: does not match"),
        (f"{CELL}/portfolio.zip", lambda file: file.unlink(), "portfolio.zip.*missing"),
        ("extra.txt", lambda file: file.touch(), "extra.txt.*does not list"),
        ("SHA256SUMS", lambda file: file.write_text("nonsense"), "line 1"),
    ],
)
def test_verify_names_what_changed_in_a_release(release, tmp_path, name, damage, message):
    damage(shutil.copytree(release.path, tmp_path / "copy") / name)
    with pytest.raises(InputError, match=message):
        verify_study(tmp_path / "copy")


def test_an_edited_table_or_a_cut_trace_is_found_in_a_study(built, tmp_path):
    copy = shutil.copytree(built.path, tmp_path / "copy")
    assert verify_study(copy)["finished"] == 6
    (copy / "results.csv").write_text((copy / "results.csv").read_text().replace(",3,2,120,", ",3,2,121,", 1))
    with pytest.raises(InputError, match=r"results.csv: line 4.*checkpoint"):
        verify_study(copy)
    trace = copy / CELL / "trace.jsonl.gz"
    trace.write_bytes(trace.read_bytes()[:-2000])
    with pytest.raises(InputError, match=CELL):
        export_study(copy, tmp_path / "release")
    assert list(tmp_path.iterdir()) == [copy]


def test_an_incomplete_matrix_is_not_exported(built, tmp_path):
    shutil.rmtree(shutil.copytree(built.path, tmp_path / "copy") / CELL)
    with pytest.raises(InputError, match="1 of 6 cells are missing, such as full-n3-s2-t0"):
        export_study(tmp_path / "copy")


def test_a_release_is_never_written_over(built, release):
    with pytest.raises(InputError, match="already exists"):
        export_study(built.path, release.path)
    with pytest.raises(InputError, match="exported release"):
        on_threads(release.path)


def test_a_release_in_the_first_format_still_verifies_and_gives_its_contrasts():
    stored = Path(__file__).with_name("release_v1")
    assert verify_study(stored)["finished"] == 2
    study = open_study(stored)
    shared, alone = (row["held_out_resilience_auc"] for row in study.results())
    assert study.contrast("held_out_resilience_auc", "full").difference == shared - alone != 0
    assert study.portfolio_report().status == "scored"
