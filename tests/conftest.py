from swarmworld_env.garbage import collect_rarely

collect_rarely()
