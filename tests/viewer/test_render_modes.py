import copy
import pickle
import re
import sys

import numpy as np
import pytest
from PIL import ImageColor

import swarmworld_env as sw
from swarmworld_env.errors import InputError
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.render.drawing import SERVICE_COLORS
from swarmworld_env.render.picture import HEADER, MARGIN

CELL = 10  # pixels, on the default grid
NEIGHBOURS = (0, 1), (1, 0), (0, -1), (-1, 0)


def started(ticks=0, every_tick=lambda env: None, **options):
    env, policy = sw.parallel_env(**{"n_agents": 20} | options), HeuristicPolicy(seed=0)
    observations, _ = env.reset(seed=7)
    for _ in range(ticks):
        observations, *_ = env.step(policy.act(observations))
        every_tick(env)
    return env


def pixel(frame, x, y, across=CELL // 2, down=CELL // 2):
    return tuple(frame[HEADER + y * CELL + down, MARGIN + x * CELL + across].tolist())


def places(env):
    agents = env.simulation.tables["agents"].reshape(-1)
    return set(zip(agents["x"].tolist(), agents["y"].tolist(), strict=True))


def uncoloured(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


@pytest.mark.parametrize("scenario", ["biofoundry", "lunar_outpost"])
def test_frame_shows_terrain_in_the_scenarios_colours(scenario):
    env = started(render_mode="rgb_array", scenario=scenario, n_agents=1)
    frame, ground = env.render(), env.freeze().ground
    assert frame.dtype == np.uint8 and frame.shape[2] == 3
    wrong = sum(
        pixel(frame, x, y, 1, 1) != ImageColor.getrgb(env.scenario.terrains[code].color)
        for (y, x), code in np.ndenumerate(ground["terrain"])
        if not ground["facility"][y, x]
    )
    assert wrong <= 1  # the agent


@pytest.mark.parametrize("options", [{}, {"condition": "independent-search"}, {"interface": "numeric"}])
def test_frame_shows_every_agent(options):
    env = started(render_mode="rgb_array", **options)
    frame = env.render()
    assert {pixel(frame, x, y) for x, y in places(env)} == {(255, 255, 255)}


def test_a_sound_artifact_has_the_colour_of_its_leading_service():
    env = started(280, render_mode="rgb_array")
    frame = env.render()
    sound = [a for a in env.freeze().artifacts if a.health > 0.9 and max(a.services) > 0.01]
    inventions = [(a.x, a.y) for a in env.freeze().artifacts if a.invention]  # these overlap their neighbours
    covered = places(env) | {(x + dx, y + dy) for x, y in inventions for dx, dy in NEIGHBOURS}
    clear = [a for a in sound if (a.x, a.y) not in covered]
    assert clear
    for artifact in clear:
        assert pixel(frame, artifact.x, artifact.y) == ImageColor.getrgb(
            SERVICE_COLORS[np.argmax(artifact.services)]
        )


@pytest.mark.parametrize("scenario", ["biofoundry", "lunar_outpost"])
def test_a_frame_does_not_depend_on_earlier_frames(scenario):
    sizes = set()
    options = {"render_mode": "rgb_array", "scenario": scenario, "disturbance_interval": 30}
    watched = started(130, lambda env: sizes.add(env.render().shape), **options)
    assert np.array_equal(watched.render(), started(130, **options).render())
    watched.reset(seed=8)
    assert np.array_equal(watched.render(), copy.deepcopy(watched).render())
    assert sizes == {watched.render().shape}


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_rendering_never_changes_the_state(mode):
    watched = started(110, lambda env: env.render(), render_mode=mode)
    assert watched.state_digest() == started(110).state_digest()
    assert np.array_equal(pickle.loads(pickle.dumps(watched)).render(), watched.render())


@pytest.mark.parametrize(("width", "height"), [(16, 16), (900, 16), (16, 300)])
def test_any_grid_renders_with_agents_on_its_edges(width, height):
    env = sw.parallel_env(
        n_agents=400, width=width, height=height, render_mode="rgb_array", disturbance_interval=2
    )
    env.reset(seed=1)
    for _ in range(4):
        env.step({})
    assert all(side % 16 == 0 for side in env.render().shape[:2])


def test_text_is_a_readable_map_with_a_legend():
    env = started(100, render_mode="ansi")
    caption, *lines = uncoloured(env.render()).splitlines()
    rows, legend = lines[:54], "\n".join(lines[54:])
    assert "tick 100" in caption and env.scenario.disturbances[0].name in caption
    assert {len(row) for row in rows} == {72}
    assert {(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "@"} == places(env)
    assert all(name in legend for name in env.scenario.service_labels.values())


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_long_foreign_names_leave_the_picture_its_size(marked_up_scenario, mode):
    marked, plain = (
        started(render_mode=mode, scenario=one).render() for one in (marked_up_scenario, "biofoundry")
    )
    assert marked.shape == plain.shape if mode == "rgb_array" else marked.count("\n") == plain.count("\n")


def test_misuse_says_what_to_do(monkeypatch):
    with pytest.raises(InputError, match="rgb_array"):
        sw.parallel_env(render_mode="rgb")
    with pytest.raises(InputError, match="reset"):
        sw.parallel_env(render_mode="ansi").render()
    with pytest.warns(UserWarning, match="render_mode"):
        assert started().render() is None
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(InputError, match="extra human; install it with"):
        started(render_mode="human")


@pytest.mark.browser
class TestWindowAndVideo:
    @pytest.fixture(autouse=True)
    def no_screen(self, monkeypatch):
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def test_pettingzoos_render_test_passes(self):
        from pettingzoo.test import render_test

        render_test(lambda render_mode: sw.env(n_agents=4, render_mode=render_mode))

    def test_the_window_follows_the_steps_until_it_is_closed(self):
        import pygame

        env = started(3, render_mode="human")
        shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
        assert np.array_equal(shown, started(3, render_mode="rgb_array").render())
        assert pickle.loads(pickle.dumps(env)).state_digest() == started(3).state_digest()
        pygame.event.post(pygame.event.Event(pygame.QUIT))
        env.step({})
        env.step({})
        assert not pygame.display.get_init()
        env.close()

    def test_pettingzoos_video_wrapper_records_an_episode(self, tmp_path):
        from moviepy import VideoFileClip
        from pettingzoo.utils.wrappers import RecordVideoParallel

        env = RecordVideoParallel(
            sw.parallel_env(max_cycles=9, render_mode="rgb_array"), str(tmp_path / "videos")
        )
        env.reset(seed=1)
        while env.agents:
            env.step({})
        last = env.render()
        env.close()
        with VideoFileClip(next(tmp_path.glob("videos/*.mp4"))) as clip:
            assert np.abs(list(clip.iter_frames())[-1].astype(int) - last).mean() < 5
