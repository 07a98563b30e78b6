# `composition` has six fractions, which materials.yaml names: fibre, resin, clay, stone, char, water.
# `energy` is what a unit of mass gives when it is metabolized.
resources:
  - {slot: NONE, id: NONE, name: None}
  - {slot: KELP, id: REED, name: Reed, color: "#17694a", composition: [0.7, 0, 0, 0, 0, 0.3], energy: 1}
  - {slot: SHELL, id: SAND, name: Sand, color: "#fbeee0", composition: [0, 0, 0.2, 0.8, 0, 0]}
  - {slot: FUNGUS, id: RESIN, name: Resin, color: "#f0a830", composition: [0.1, 0.9, 0, 0, 0, 0], energy: 0.5}
  - {slot: CHITIN, id: CLAY, name: Clay, color: "#7d3c17", composition: [0, 0, 0.8, 0, 0, 0.2], energy: 0}
  - {slot: CELLULOSE, id: STRAW, name: Straw, color: "#9c8410", composition: [1, 0, 0, 0, 0, 0], energy: 1}
  - {slot: MINERAL, id: STONE, name: Stone, color: "#525c6b", composition: [0, 0, 0, 1, 0, 0]}
  - {slot: WATER, id: WATER, name: Water, color: "#2288e8", composition: [0, 0, 0, 0, 0, 1]}
  - {slot: CATALYST, id: CHARCOAL, name: Charcoal, color: "#23202b", composition: [0, 0, 0, 0, 1, 0]}

# `capacity` is the mass that a cell holds; `regrowth` is the share of what is missing that returns each tick.
deposits:
  - {resource: SAND, shape: {kind: noise, probability: 0.03}}
  - {resource: REED, shape: {kind: ring, center: [0.2, 0.3], inner: 0.12, outer: 0.2, jitter: lake}, regrowth: 0.003}
  - {resource: WATER, shape: {center: [0.2, 0.3], radius: 0.13, jitter: lake}, regrowth: 0.01}
  - {resource: RESIN, shape: {center: [0.72, 0.2], radius: 0.11, jitter: forest}, regrowth: 0.001}
  - {resource: CLAY, shape: {center: [0.2, 0.75], radius: 0.1}, capacity: 4}
  - {resource: STRAW, shape: {center: [0.55, 0.87], radius: 0.1}, regrowth: 0.002}
  - {resource: STONE, shape: {center: [0.88, 0.7], radius: 0.08}, capacity: 4}
  - {resource: CHARCOAL, shape: {center: [0.68, 0.55], radius: 0.05}, capacity: 1.5}
