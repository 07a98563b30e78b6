# The paper's long horizon: 12 episodes, each frozen and assayed five times.
conditions: [full, no-explicit-culture, independent-search]
populations: [100]
seeds: [3301, 3302, 3303, 3304]
ticks: 3200
checkpoints: [400, 800, 1600, 2400, 3200]
