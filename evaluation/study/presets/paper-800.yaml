# The paper's main matrix: 48 episodes, with 16 decisions for each agent.
conditions: [full, no-communication, no-explicit-culture, independent-search]
populations: [50, 100, 200]
seeds: [3201, 3202, 3203, 3204]
ticks: 800
