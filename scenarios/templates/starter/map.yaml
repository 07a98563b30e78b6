# Keep every `slot`. The ids, names and colours are yours. Colours need their quotes.
terrains:
  - {slot: DEEP_WATER, id: LAKE, name: Lake, color: "#28608f", walkable: false}
  - {slot: TIDAL, id: MARSH, name: Marsh, color: "#79b5a8"}
  - {slot: MEADOW, id: GRASS, name: Grass, color: "#a3bf78"}
  - {slot: FUNGAL_GROVE, id: FOREST, name: Forest, color: "#47704a"}
  - {slot: CHITIN_GARDEN, id: CLAY_PIT, name: Clay pit, color: "#c48d66"}
  - {slot: CELLULOSE_FIELD, id: STEPPE, name: Steppe, color: "#ddd08a"}
  - {slot: MINERAL_SPRING, id: HILLS, name: Hills, color: "#b3b8c0"}
  # Every cell of this slot is a workspace for the operations listed.
  - {slot: FOUNDRY, id: YARD, name: Yard, color: "#85624f", operations: [DRY]}
  # Batches can be tested on every cell of this slot.
  - {slot: TEST_FIELD, id: WASTELAND, name: Wasteland, color: "#9a8c99"}

# How the map changes with the seed. Delete this block and each `jitter:` key for a fixed map.
jitter:
  mirror: true      # flip east-west and north-south at random
  roughness: 0.02   # bend straight edges by up to this much
  groups: {lake: 0.04, forest: 0.05, yard: 0.04}  # all that names a group shifts together, by up to this much

# Coordinates run from [0, 0] in the north-west to [1, 1] in the south-east. Later features paint over earlier
# ones. The kinds of shape are circle (the default), ring, ellipse, rectangle, ridge and noise.
base_terrain: GRASS
features:
  - {terrain: MARSH, shape: {center: [0.2, 0.3], radius: 0.2, jitter: lake}}
  - {terrain: LAKE, shape: {center: [0.2, 0.3], radius: 0.1, jitter: lake}}
  - {terrain: FOREST, shape: {kind: ellipse, center: [0.72, 0.2], radius: [0.2, 0.14], jitter: forest}}
  - {terrain: CLAY_PIT, shape: {center: [0.2, 0.75], radius: 0.12}}
  - {terrain: STEPPE, shape: {kind: rectangle, bounds: [0.4, 0.75, 0.7, 1.1]}}
  - {terrain: HILLS, shape: {kind: ridge, start: [0.88, 0.5], end: [0.88, 0.9], width: 0.09}}
  - {terrain: WASTELAND, shape: {center: [0.68, 0.55], radius: 0.08, jitter: 0.03}}
  - {terrain: YARD, shape: {center: [0.5, 0.5], radius: 0.08, jitter: yard}}
