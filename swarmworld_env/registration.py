"""The environment's ids in PettingZoo's registry. Importing the package registers them."""

from pettingzoo import register

from swarmworld_env.engine import REVISION

ENV_ID = f"swarmworld/swarmworld-v{REVISION}"

register("parallel", ENV_ID, "swarmworld_env.factory:parallel_env")
register("aec", ENV_ID, "swarmworld_env.factory:env")
