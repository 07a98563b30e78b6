"""Train one PPO policy for all agents from scratch, then compare it with the baselines on unseen worlds.

    python examples/train_ppo.py --out ppo

It needs the extras `rl` and `analysis`. `ppo/policy.pt2` can then enter any run or study: see docs/rl.md.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

import swarmworld_env as sw
from swarmworld_env.evaluation import paired_effect, run_episode
from swarmworld_env.numeric import best_choices, layout
from swarmworld_env.policies.loading import PolicySpec

# With one action to a macroturn, plans and arrays are gated alike. This is about the paper's action budget.
PROTOCOL = {"n_agents": 50, "macroturn": 4, "plan_limit": 1, "phases": "aligned"}
ENDPOINTS = ("portfolio_resilience", "held_out_resilience_auc")
WORLDS, EPOCHS, MINIBATCH, WIDTH = 2, 2, 1000, 128
LEARNING_RATE, DISCOUNT, TRACE, CLIP, ENTROPY, REWARD_SCALE = 1.5e-3, 0.97, 0.85, 0.2, 0.004, 100

HEAD_OF = torch.tensor(np.eye(len(layout.SIZES), dtype=np.float32).repeat(layout.SIZES, axis=0))
STARTS = torch.tensor([part.start for part in layout.MASKS.values()])
READS = torch.tensor(layout.READS)


def network(outputs):
    layers = nn.Linear(layout.FEATURE_SIZE, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
    return nn.Sequential(*layers, nn.Linear(WIDTH, outputs))


class Actor(nn.Module):
    """Observations to logits, laid out as the mask. The features suffice, so it skips the grid."""

    def __init__(self):
        super().__init__()
        self.layers = network(layout.MASK_SIZE)

    def forward(self, observations):
        return 10 * torch.tanh(self.layers(observations["features"]) / 10)


def judge(actor, features, mask, actions):
    """The log-probability and the entropy of each action, over the heads that its verb reads."""
    logits = actor({"features": features})
    weights = logits.exp() * mask
    totals = weights @ HEAD_OF
    entropies = totals.log() - (weights * logits) @ HEAD_OF / totals
    chosen = logits.gather(1, actions + STARTS) - totals.log()
    read = READS[actions[:, 0]]
    return (chosen * read).sum(1), entropies[:, 0] + 0.1 * (entropies * read)[:, 1:].sum(1)


@torch.no_grad()
def play(env, actor, rng):
    """One episode in every world: tensors of [decision, agent, ...], and the mean final resilience."""
    seen, _ = env.reset()
    steps = []
    while env.tick < env.config.max_cycles:
        features, mask = torch.tensor(seen["features"]), torch.tensor(seen["action_mask"])
        noise = -np.log(rng.standard_exponential(mask.shape, np.float32) + 1e-30)
        actions, earned = best_choices(actor({"features": features}).numpy() + noise, mask.numpy()), 0
        for _ in range(env.config.macroturn):  # after the first tick nobody is due, so actions are ignored
            seen, rewards, _, _, infos = env.step(actions)
            earned += REWARD_SCALE * rewards
        steps.append((features, mask, torch.tensor(actions), torch.tensor(earned).float()))
    return *map(torch.stack, zip(*steps, strict=True)), infos["portfolio_resilience"].mean()


def improve(actor, critic, optimizer, features, masks, actions, rewards):
    with torch.no_grad():
        values, advantages, gain, following = critic(features)[..., 0], torch.zeros_like(rewards), 0, 0
        for step in reversed(range(len(rewards))):
            gain = rewards[step] + DISCOUNT * following - values[step] + DISCOUNT * TRACE * gain
            advantages[step], following = gain, values[step]
        returns = (advantages + values).flatten()
        advantages = ((advantages - advantages.mean()) / (advantages.std() + 1e-8)).flatten()
        samples = [part.flatten(0, 1) for part in (features, masks, actions)]
        before, _ = judge(actor, *samples)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(returns)).split(MINIBATCH):
            batch = [part[rows] for part in samples]
            now, entropy = judge(actor, *batch)
            ratio, advantage = (now - before[rows]).exp(), advantages[rows]
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            error = critic(batch[0])[:, 0] - returns[rows]
            optimizer.zero_grad()
            (error.square() - gain - ENTROPY * entropy).mean().backward()
            nn.utils.clip_grad_norm_(actor.parameters(), 0.5)
            optimizer.step()


def train(rounds, seed):
    """The actor, and the learning curve. Unseeded resets draw world seeds below 3000."""
    torch.manual_seed(seed)
    env, rng = (
        sw.vector_env(num_worlds=WORLDS, threads=1, reward="shaped", **PROTOCOL),
        np.random.default_rng(seed),
    )
    seen, _ = env.reset(seed=seed)
    actor, critic, curve = Actor(), network(1), []
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.1, rounds)
    for done in range(1, rounds + 1):
        *episode, resilience = play(env, actor, rng)
        improve(actor, critic, optimizer, *episode)
        schedule.step()
        curve.append(
            {"episodes": done * WORLDS, "cpu_seconds": time.process_time(), "resilience": resilience}
        )
        if done % 10 == 0:
            print("{episodes} episodes, {cpu_seconds:.0f} s: resilience {resilience:.3f}".format(**curve[-1]))
    example = {name: torch.tensor(part) for name, part in seen.items()}
    batch = {name: {0: torch.export.Dim.DYNAMIC} for name in example}
    return torch.export.export(actor, (example,), dynamic_shapes=(batch,)), curve


def compare(model, seeds):
    """Each policy's endpoints on each seed."""
    numeric, scores = sw.Config.of(interface="numeric", **PROTOCOL), {}
    print(f"Protocol: {numeric.protocol}. World seeds {seeds[0]} to {seeds[-1]}.")
    for name, policy, config in (
        ("random", "random", numeric),
        ("ppo", PolicySpec("model", {"model": str(model)}), numeric),
        ("heuristic", "heuristic", numeric.replace(interface="semantic")),
    ):
        runs = [run_episode(config, seed, policy)["endpoints"] for seed in seeds]
        scores[name] = {endpoint: [run[endpoint] for run in runs] for endpoint in ENDPOINTS}
        print(name, {endpoint: round(float(np.mean(values)), 4) for endpoint, values in scores[name].items()})
    for endpoint in ENDPOINTS:
        gains = np.subtract(scores["ppo"][endpoint], scores["random"][endpoint])
        gain = paired_effect(gains.tolist())
        print(f"ppo − random, {endpoint}: {gain.difference:.4f} (95%: {gain.low:.4f} to {gain.high:.4f})")
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("ppo"))
    parser.add_argument("--rounds", type=int, default=120, help=f"of {WORLDS} episodes and one update")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--test-seeds", type=int, default=8, help="how many worlds, from seed 3201")
    options = parser.parse_args()
    if options.rounds < 1 or options.test_seeds < 2:
        parser.error("it takes at least 1 round and 2 test seeds")
    if (options.out / "policy.pt2").exists():
        parser.error(f"{options.out} holds a trained policy; choose another --out")
    paired_effect([0.0, 1.0])  # so that a missing extra shows before training, not after
    torch.set_num_threads(1)
    options.out.mkdir(parents=True, exist_ok=True)
    program, curve = train(options.rounds, options.seed)
    torch.export.save(program, options.out / "policy.pt2")
    scores = compare(options.out / "policy.pt2", range(3201, 3201 + options.test_seeds))
    (options.out / "results.json").write_text(json.dumps({"curve": curve, "scores": scores}, indent=1))


if __name__ == "__main__":
    main()
