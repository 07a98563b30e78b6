"""What a rendered frame costs, and how large, quick to write and smooth to scrub a replay page is.

python -m benchmarks.viewer

Scrubbing is timed only with the `browser` extra and chromium on PATH.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import swarmworld_env as sw
from swarmworld_env.evaluation import run_episode
from swarmworld_env.policies import HeuristicPolicy

RUNS = (("full", 200, 800), ("independent-search", 200, 800), ("full", 100, 3200))
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
SEEKS = 100
# Each seek jumps far, so the ground is redrawn too. Reading a pixel and a height forces painting and layout.
SCRUB = """async (seeks) => {
  const cursor = document.getElementById("cursor"), map = document.getElementById("map");
  for (let seek = 0; seek < seeks; seek++) {
    cursor.value = Math.round(cursor.max * ((seek * 0.618) % 1));
    cursor.dispatchEvent(new Event("input"));
    await null;
    map.getContext("2d").getImageData(0, 0, 1, 1), document.body.offsetHeight;
  }
}"""


def frame_costs(condition: str) -> None:
    env = sw.parallel_env(n_agents=200, condition=condition, render_mode="rgb_array")
    policy, costs = HeuristicPolicy(seed=0), []
    observations, _ = env.reset(seed=0)
    env.render()
    while env.agents:
        observations, *_ = env.step(policy.act(observations))
        started = time.thread_time()
        env.render()
        costs.append(1e3 * (time.thread_time() - started))
    print(
        f"frame, {condition}, N=200, up to {env.summary().counts['live_artifacts']} artifacts: "
        f"mean {statistics.mean(costs):.2f} ms, "
        f"99th percentile {statistics.quantiles(costs, n=100)[-1]:.2f} ms (target: 5)"
    )


def page_costs(folder: Path, condition: str, agents: int, ticks: int) -> None:
    run_episode(sw.Config.of(condition=condition, n_agents=agents, max_cycles=ticks), 0, out=folder)
    before = os.times()
    command = [sys.executable, "-m", "swarmworld_env", "view", str(folder), "--no-open"]
    subprocess.run(command, check=True, capture_output=True)
    after, page = os.times(), folder / "replay.html"
    print(
        f"page, {condition}, N={agents}, {ticks} ticks: {page.stat().st_size / 1e6:.1f} MB, written in "
        f"{sum(after[2:4]) - sum(before[2:4]):.1f} s of CPU, {after.elapsed - before.elapsed:.1f} s in all"
        + " (targets: 10 MB, 5 s)"
        * (ticks == 800)
    )
    if find_spec("playwright") and shutil.which("chromium"):
        scrub(page)


def scrub(path: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 850})
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        page.goto(f"{path.as_uri()}#tick=0")
        page.wait_for_selector("#panel section")
        opened = busy()
        page.evaluate(SCRUB, SEEKS)
        seek = 1e3 * (busy() - opened) / SEEKS
        print(f"  Chromium's main thread, with no GPU: {opened:.1f} s to open, {seek:.1f} ms for each seek")


def main() -> None:
    for condition in ("full", "independent-search"):
        frame_costs(condition)
    for run in RUNS:
        with tempfile.TemporaryDirectory() as scratch:
            page_costs(Path(scratch, "run"), *run)


if __name__ == "__main__":
    main()
