"""The environment's ids in PettingZoo's and Gymnasium's registries. Importing the package registers them."""

import gymnasium
import pettingzoo

from swarmworld_env.engine import REVISION

ENV_ID = f"swarmworld/swarmworld-v{REVISION}"
RL_ID = f"swarmworld/swarmworld_rl-v{REVISION}"
SINGLE_AGENT_ID = f"swarmworld/SingleAgent-v{REVISION}"

RL_PRESET = {"interface": "numeric", "macroturn": 1, "plan_limit": 1}
"""Every agent acts on every tick."""

pettingzoo.register("parallel", ENV_ID, "swarmworld_env.factory:parallel_env")
pettingzoo.register("aec", ENV_ID, "swarmworld_env.factory:env")
pettingzoo.register("parallel", RL_ID, "swarmworld_env.factory:parallel_env", kwargs=dict(RL_PRESET))
pettingzoo.register("aec", RL_ID, "swarmworld_env.factory:env", kwargs=dict(RL_PRESET))
gymnasium.register(SINGLE_AGENT_ID, "swarmworld_env.factory:single_agent_env")
