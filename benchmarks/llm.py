"""Prompt sizes, output tokens, use of the concurrency limit, and the wall time of the two kinds of phases.

    python -m benchmarks.llm [sizes] [tokens] [busy] [phases]

Calls go to a loopback server with a fixed latency, which runs in a process of its own.
"""

import argparse
import json
import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection

import swarmworld_env as sw
from swarmworld_env.evaluation import run_episode
from swarmworld_env.evaluation.study import run_study
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.policies.llm import Prompt
from swarmworld_env.policies.llm.lattice import LatticeDialogue
from swarmworld_env.policies.loading import PolicySpec
from swarmworld_env.records.programs import FORMS
from tests.llm.loopback import Loopback

LIMIT = 64
Spans = list[tuple[float, float]]


def _serve(pipe: Connection, latency: float) -> None:
    with Loopback(latency=latency, keeps_requests=False) as server:
        pipe.send(server.url)
        pipe.recv()
        pipe.send(server.spans)


@contextmanager
def served(latency: float) -> Iterator[tuple[PolicySpec, Spans]]:
    """The list is filled, when the block ends, with the times at which each request came and was answered."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, latency), daemon=True).start()
    spans: Spans = []
    yield PolicySpec("llm", {"model": "stub", "base_url": ours.recv(), "concurrency": LIMIT}), spans
    ours.send("stop")
    spans += sorted(ours.recv())


def late_prompts() -> list[Prompt]:
    """Each agent's prompt in the last macroturn before tick 800, in a heuristic society of 200."""
    env, policy, dialogue, prompts = sw.parallel_env(n_agents=200), HeuristicPolicy(), LatticeDialogue(), []
    observations, _ = env.reset(seed=1)
    while env.agents:
        if env.tick >= 750:
            prompts += [dialogue.prompt(seen["view"]) for seen in observations.values() if seen["due"]]
        observations, *_ = env.step(policy.act(observations))
    return sorted(prompts, key=lambda prompt: len(prompt.changing))


def sizes(_: argparse.Namespace) -> None:
    prompts = late_prompts()
    lengths = [len(prompt.changing) for prompt in prompts]
    print(f"stable text: {len(prompts[0].stable):,} characters")
    print(f"changing text: median {statistics.median(lengths):,.0f} (target 12,000), most {lengths[-1]:,}")


def tokens(options: argparse.Namespace) -> None:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(options.tokenizer).compile()
    view = sw.parallel_env(n_agents=1).reset(seed=1)[0]["agent_0"]["view"]
    rng = random.Random(0)
    operands = {
        "SENSOR": lambda: rng.choice(view.briefing.sensors),
        "ACTUATOR": lambda: rng.choice(view.briefing.actuators),
        "NUMBER": lambda: f"{rng.random():.3f}",
    }

    def line() -> str:
        operation, form = rng.choice(list(FORMS.items()))
        words = (operands.get(word, lambda: f"r{rng.randrange(16)}")() for word in form.split())
        return " ".join([operation, *words])

    def count(action: dict[str, object]) -> int:
        text = json.dumps(action, separators=(",", ":"))
        LatticeDialogue().parse(view, f'{{"plan":[{text}]}}')
        return len(tokenizer.encode(text).ids)

    install = {"verb": "install_program", "artifact": "last"}
    programs = [count(install | {"program": [line() for _ in range(64)]}) for _ in range(50)]
    print(f"tokenizer: {options.tokenizer}")
    print(f"move: {count({'verb': 'move', 'direction': 'north'})} tokens (target 15)")
    print(f"move_to: {count({'verb': 'move_to', 'x': 41, 'y': 27})} tokens")
    print(
        f"64 random instructions: median {statistics.median(programs):.0f}, most {max(programs)} (target 800)"
    )


def busy(options: argparse.Namespace) -> None:
    """All four conditions at the paper's largest population, with staggered phases."""
    with served(options.latency) as (policy, spans), tempfile.TemporaryDirectory() as out:
        began, cpu = time.monotonic(), time.process_time()
        run_study(out=out, policy=policy, populations=200, seeds="1-8", ticks=options.ticks, statistics=False)
        whole, cpu = time.monotonic() - began, time.process_time() - cpu
    calls = spans[1:]  # the probe goes alone
    worked, window = sum(end - start for start, end in calls), max(end for _, end in calls) - calls[0][0]
    print(f"{len(calls):,} calls of {options.latency:g} s for 32 cells, limit {LIMIT}")
    print(f"busy from the first call to the last answer: {worked / window / LIMIT:.1%} (target 90%)")
    print(f"with start-up and scoring: {worked / whole / LIMIT:.1%} of {whole:.0f} s, {cpu:.0f} s of CPU")


def phases(_: argparse.Namespace) -> None:
    latency = 0.2
    run_episode(sw.Config(n_agents=2, max_cycles=2), 1, "random")  # loads the compiled code
    for condition, kind in (("full", "staggered"), ("full", "aligned"), ("independent-search", "staggered")):
        with served(latency) as (policy, spans):
            run_episode(sw.Config.of(condition=condition, phases=kind), 1, policy)
        seconds = max(end for _, end in spans) - spans[0][0]
        print(f"{condition}, {kind}: {len(spans)} calls of {latency} s took {seconds:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sizes, tokens, busy, phases)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="|".join(parts))
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="on Hugging Face")
    parser.add_argument("--latency", type=float, default=2.0, help="seconds for each call in `busy`")
    parser.add_argument("--ticks", type=int, default=50, help="of each episode in `busy`")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)
