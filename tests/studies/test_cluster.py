"""A real Dask scheduler and two worker processes, all on loopback."""

import shutil

import pytest

from swarmworld_env.scenarios import starter_files
from tests.studies.commands import FOUR_SEEDS, finish, finished_cells, hung_worker, start, until
from tests.studies.societies import on_threads, outcome

pytestmark = pytest.mark.cluster


@pytest.fixture
def cluster(tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        host="127.0.0.1",
        protocol="tcp",
        processes=True,
        dashboard_address=None,
        n_workers=2,
        threads_per_worker=1,
        local_directory=str(tmp_path / "dask"),
    ) as running:
        yield running


def test_a_study_outlives_a_killed_worker_and_needs_no_shared_disk(tmp_path, cluster, cues):
    mine = tmp_path / "mine"
    for name, data in starter_files("mine").items():
        (mine / "world" / name).parent.mkdir(parents=True, exist_ok=True)
        (mine / "world" / name).write_bytes(data)
    (mine / "my_base.py").write_text("from tests.studies.societies import OnCue as Base\n")
    (mine / "my_policy.py").write_text("import my_base\nclass Mine(my_base.Base): pass\n")
    expected = outcome(on_threads(tmp_path / "threads", **FOUR_SEEDS, scenario=mine / "world").path)

    cluster.scale(0)
    until(lambda: not cluster.scheduler.workers)
    (cues / "hang-2").touch()
    policy = {"name": "my_policy:Mine", "options": {"cues": str(cues)}}
    process = start(
        mine, FOUR_SEEDS | {"scenario": "world", "policy": policy}, "--scheduler", cluster.scheduler_address
    )
    until(lambda: len(cluster.scheduler.tasks) == 4)
    shutil.rmtree(mine / "world")  # so the workers can have these from the study alone
    for name in ("my_base.py", "my_policy.py"):
        (mine / name).unlink()
    cluster.scale(2)

    worker = hung_worker(cues)
    until(lambda: finished_cells(mine))
    worker.suspend()
    (cues / "hang-2").unlink()
    worker.kill()
    assert finish(process)[0] == 0
    assert (cues / "started").read_text().split().count("2") == 2
    assert outcome(mine / "out") == expected


def test_a_lost_scheduler_halts_the_study_and_it_resumes_on_another_back_end(tmp_path, cluster, cues, on_cue):
    (cues / "hang-2").touch()
    design = FOUR_SEEDS | {"policy": on_cue}
    process = start(tmp_path, design, "--scheduler", cluster.scheduler_address)
    hung_worker(cues)
    kept = until(lambda: finished_cells(tmp_path))
    cluster.close()
    (cues / "hang-2").unlink()
    status, _, errors = finish(process)
    assert (status, "the same command resumes" in errors) == (1, True)
    assert finish(start(tmp_path, design, "--jobs", "1"))[0] == 0
    assert kept.items() < finished_cells(tmp_path).items()
    assert outcome(tmp_path / "out") == outcome(on_threads(tmp_path / "threads", **FOUR_SEEDS).path)
