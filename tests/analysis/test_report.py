"""The report and the demo, as a user gets them."""

import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from importlib import resources
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import swarmworld_env as sw
from swarmworld_env.cli import app
from swarmworld_env.errors import InputError
from swarmworld_env.evaluation import analysis, export_study, run_episode, verify_study
from tests.analysis.stories import MARKUP, NAME, record

slow = pytest.mark.slow_analysis


def text_of(page):
    return re.sub(r'src="data:[^"]*"', "", page.read_text("utf-8"))


def manifest_of(page):
    return json.loads(page.with_name("manifest.json").read_text())


def assert_nothing_reads_as_nan(page):
    for file in (page, *page.parent.glob("*/*.csv"), *page.parent.glob("*/*.svg")):
        assert not re.search(r"\b(nan|NaN|NA|None|inf)\b", text_of(file)), file


@pytest.fixture(scope="module")
def page(weir, tmp_path_factory):
    return analysis.write_report(weir.run, tmp_path_factory.mktemp("report"))


def test_agents_text_stays_text_in_the_page_the_figures_and_the_tables(page):
    assert MARKUP not in text_of(page) and "&lt;script&gt;alert(1)" in text_of(page)
    labels = [node.text or "" for node in ElementTree.parse(page.parent / "figures" / "gallery.svg").iter()]
    assert any(f"=1+1 $\\frac{{$ {MARKUP}" in label for label in labels)
    with (page.parent / "tables" / "gallery.csv").open(encoding="utf-8", newline="") as file:
        assert f"'{NAME}" in [row["name"] for row in csv.DictReader(file)]


def test_the_page_needs_no_other_file_and_says_what_it_lacks(page):
    text = text_of(page)
    assert not re.search(r'src=|href="[^#]|url\(|@import', text)
    assert "This run is unfinished" in text and "One world seed is not enough data" in text
    assert re.search(r"found \d of the 12 asked for", text)
    assert_nothing_reads_as_nan(page)


def test_the_manifest_has_the_hash_of_every_input_and_output(page, weir):
    def hashes(folder):
        files = (file for file in folder.rglob("*") if file.is_file() and file.name != "manifest.json")
        return {
            file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
            for file in files
        }

    assert (manifest_of(page)["inputs"], manifest_of(page)["outputs"]) == (
        hashes(weir.path),
        hashes(page.parent),
    )
    assert {"figures/lineages.svg", "figures/lineages.png", "tables/ties.csv"} <= hashes(page.parent).keys()


@slow
def test_services_bear_the_scenarios_names(tmp_path):
    scenario = tmp_path / "scenario"
    shutil.copytree(str(resources.files("swarmworld_env.scenarios") / "biofoundry"), scenario)
    labels = scenario / "labels.yaml"
    labels.write_text(labels.read_text("utf-8").replace("Water capture", "Heat <b>shielding"), "utf-8")
    run_episode(sw.Config(n_agents=6, max_cycles=250, scenario=scenario), seed=1, out=tmp_path / "run")
    page = analysis.write_report(tmp_path / "run")
    assert "Heat &lt;b&gt;shielding" in text_of(page)
    figure = ElementTree.parse(page.parent / "figures" / "service_coverage.svg")
    assert "Heat <b>shielding" in [node.text for node in figure.iter()]


def test_a_folder_of_other_files_is_left_alone(weir, tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "my app"}')
    with pytest.raises(InputError, match="holds other files"):
        analysis.write_report(weir.run, tmp_path)
    with pytest.raises(InputError, match="is a file"):
        analysis.write_report(weir.run, tmp_path / "manifest.json")
    with pytest.raises(InputError, match="not a run"):
        analysis.write_report(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ['{"name": "my app"}']


def test_an_empty_society_has_not_enough_data(tmp_path):
    run = analysis.open_societies(record(tmp_path, lambda *_: None, 1, 1))
    page = analysis.write_report(run)
    assert page == tmp_path / "report" / "report.html"
    assert text_of(page).count("Not enough data") > 10
    assert_nothing_reads_as_nan(page)
    assert "not enough data for modularity" in analysis.network_structure(run).note[0]
    assert set(analysis.cluster_quality(run).verdict) == {"not enough data"}


@slow
def test_a_new_report_replaces_the_old_and_keeps_the_users_files(weir, tmp_path):
    page = analysis.write_report(weir.run, tmp_path / "out")
    (page.parent / "figures" / "mine.txt").write_text("keep")
    analysis.write_report(record(tmp_path / "idle", lambda *_: None, 12, 200), page.parent)
    files = {file.relative_to(page.parent).as_posix() for file in page.parent.rglob("*.*")}
    assert files == {*manifest_of(page)["outputs"], "manifest.json", "figures/mine.txt"}
    assert "figures/lineages.svg" not in files


@slow
def test_a_release_gives_its_studys_report_in_any_process_and_still_verifies(study, tmp_path):
    page = analysis.write_report(study, tmp_path / "here")
    assert_nothing_reads_as_nan(page)
    assert text_of(page).count("<img") == 18
    release = export_study(study.path, tmp_path / "release").path
    (tmp_path / "matplotlibrc").write_text("lines.linewidth: 9\ntext.usetex: True\n")
    command = [sys.executable, "-m", "swarmworld_env", "report", "release", "--json"]
    other = os.environ | {"PYTHONHASHSEED": "7", "OMP_NUM_THREADS": "3"}
    done = subprocess.run(command, cwd=tmp_path, env=other, capture_output=True, check=True)
    assert manifest_of(tmp_path / json.loads(done.stdout)["path"]) == manifest_of(page)
    verify_study(release)
    with pytest.raises(InputError, match="inside a release"):
        analysis.write_report(release, release / "report")


@slow
@pytest.mark.parametrize(
    "options",
    [{"condition": "independent-search"}, {"condition": {"archive": False}}, {"scenario": "lunar_outpost"}],
    ids=str,
)
def test_random_play_gives_a_report(options, tmp_path):
    run_episode(sw.Config(n_agents=10, max_cycles=200, macroturn=10, **options), 1, "random", tmp_path)
    assert_nothing_reads_as_nan(analysis.write_report(tmp_path))


@slow
def test_the_demo_compares_four_treatments_and_can_be_run_twice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = CliRunner().invoke(app, ["demo"], catch_exceptions=False).stdout
    again = json.loads(CliRunner().invoke(app, ["demo", "--json"], catch_exceptions=False).stdout)
    scores = [result["endpoints"]["held_out_resilience_auc"] for result in again["results"].values()]
    assert len(scores) == 4 and re.search(r"\s+".join(f"{score:.4f}" for score in scores), shown)
    pages = {*re.findall(r"(?:Report|Replay): (.*)", shown), again["report"], again["replay"]}
    assert len(pages) == 4 and all((tmp_path / page).is_file() for page in pages)
