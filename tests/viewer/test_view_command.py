import json
import shutil
import sys
import webbrowser

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from swarmworld_env.cli import app
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.errors import InputError
from tests.viewer.conftest import MARKUP, play


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    monkeypatch.setenv("DISPLAY", ":0")
    return addresses


def view(*arguments):
    return CliRunner().invoke(app, ["view", *map(str, arguments)], catch_exceptions=False).stdout


def test_the_page_goes_beside_the_trace_and_is_opened(society, opened):
    view(society.folder)
    assert opened == [(society.folder / "replay.html").as_uri()]
    first = (society.folder / "replay.html").read_bytes()
    view(society.folder, "--no-open")
    assert len(opened) == 1 and (society.folder / "replay.html").read_bytes() == first


def test_no_browser_is_started_without_a_desktop(isolated, opened, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    assert "replay.html" in view(isolated.folder)
    assert not opened


@pytest.mark.parametrize("name", ["page.html", "film.gif"])
def test_viewing_needs_the_trace_alone(society, tmp_path, monkeypatch, name):
    shutil.copy(society.folder / "trace.jsonl.gz", tmp_path / "moved.jsonl.gz")
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delattr(Simulation, "__init__")
    told = json.loads(
        view(tmp_path / "moved.jsonl.gz", "--out", tmp_path / "new" / name, "--frames", 3, "--json")
    )
    assert told == {"path": str(tmp_path / "new" / name), "ticks": 480, "finished": True}
    assert (tmp_path / "new" / name).stat().st_size > 10_000


def test_no_text_of_a_run_is_in_the_pages_source(marked_up, tmp_path):
    view(marked_up.folder, tmp_path / "page.html")
    source = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert source.count("</script>") == 2 and "onerror" in MARKUP and "onerror" not in source


def test_a_trace_that_is_cut_short_shows_what_it_holds(society, tmp_path):
    whole = (society.folder / "trace.jsonl.gz").read_bytes()
    (tmp_path / "trace.jsonl.gz").write_bytes(whole[: len(whole) // 2])
    told = json.loads(view(tmp_path, "--json"))
    assert not told["finished"] and 0 < told["ticks"] < 480


@pytest.mark.parametrize("stop", [0, 304])
def test_the_animation_ends_on_the_frame_that_the_environment_renders(tmp_path, stop):
    played = play(tmp_path, stop=stop, n_agents=20, render_mode="rgb_array")
    assert "unfinished" in view(tmp_path, "--gif", "--frames", 8)
    with Image.open(tmp_path / "replay.gif") as gif:
        assert gif.n_frames == (9 if stop else 1)
        gif.seek(gif.n_frames - 1)
        gaps = np.abs(np.asarray(gif.convert("RGB"), int) - played.env.render()).max(axis=2)
    assert (gaps > 60).mean() < 0.0002  # a GIF has 256 colours, and a trace rounds the deposits


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--out", "trace.jsonl.gz"], "ends in .html"),
        (["--gif", "--out", "a.html"], "ends in .gif"),
        (["--gif", "--frames", "0"], "1 to 1,000 frames"),
    ],
)
def test_a_bad_option_changes_no_file(isolated, monkeypatch, flags, complaint):
    monkeypatch.chdir(isolated.folder)
    before = {path: path.read_bytes() for path in isolated.folder.iterdir()}
    with pytest.raises(InputError, match=complaint):
        view(isolated.folder, *flags)
    assert before == {path: path.read_bytes() for path in isolated.folder.iterdir()}


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a run"):
        view(tmp_path)
    assert not list(tmp_path.iterdir())
