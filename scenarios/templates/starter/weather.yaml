# These five ids are required; add any others. Each tick a field spreads (`diffusion`), fades (`decay`) and is
# fed by the terrain (`sources`), so inside a wide biome it settles at source / decay.
fields:
  - id: temperature
    diffusion: 0.01
    initial: {constant: 0.25, gradient_y: 0.5}
  - id: solar
    day_cycle: true
    period: 128
    initial: {constant: 0.6}
  - id: water_availability  # artifacts collect it
    name: Moisture
    diffusion: 0.06
    decay: 0.01
    sources: {LAKE: 0.01, MARSH: 0.008, FOREST: 0.005, GRASS: 0.002}
    initial:
      terrain_offsets: {LAKE: 1.0, MARSH: 0.8, FOREST: 0.5, GRASS: 0.2}
  - id: ground_stability  # artifacts add to it where it is low
    name: Nutrients
    diffusion: 0.04
    decay: 0.01
    sources: {MARSH: 0.006, FOREST: 0.008, GRASS: 0.004}
    initial:
      noise: 0.02
      terrain_offsets: {MARSH: 0.6, FOREST: 0.8, GRASS: 0.4}
  - id: toxic_gas  # artifacts remove it
    name: Pollution
    diffusion: 0.06
    decay: 0.008
    sources: {WASTELAND: 0.008}
    initial:
      radial: [{center: [0.68, 0.55], sigma: 0.08, amplitude: 0.8}]

# They strike in turn, each fading with distance from a centre that the seed picks.
disturbances:
  - id: DROUGHT
    radius: 0.4
    field_deltas: {water_availability: -0.8, temperature: 0.5}
    resource_deltas: {WATER: -0.8}  # as a share of each cell's capacity
    artifact_damage: 0.1            # health lost at full strength
  - id: STORM
    radius: 0.3
    field_deltas: {water_availability: 0.7, toxic_gas: 0.3}
    artifact_damage: 0.6
