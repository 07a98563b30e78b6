"""`swarmworld demo`."""

from swarmworld_env.cli.output import AsJson, print_json, progress
from swarmworld_env.cli.run import print_endpoints


def demo(as_json: AsJson = False) -> None:
    """Run a small society under each of the four treatments, and compare them."""
    from swarmworld_env.config import Config
    from swarmworld_env.engine.contract import CONTRACTS
    from swarmworld_env.evaluation.runner import run_episode

    results = {}
    for condition in CONTRACTS:
        config = Config.of(n_agents=20, condition=condition)
        with progress(condition, config.max_cycles) as advance:
            results[str(condition)] = run_episode(config, seed=0, on_tick=advance)
    if as_json:
        print_json(results)
    else:
        print_endpoints(results)
