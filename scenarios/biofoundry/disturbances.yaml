disturbances:
  - id: DROUGHT
    name: Drought
    radius: 0.4
    field_deltas: {water_availability: -0.9, temperature: 0.6}
    resource_deltas: {WATER: -0.8, KELP: -0.3}
    artifact_damage: 0.1
  - id: CONTAMINATION
    name: Toxic spill
    radius: 0.25
    field_deltas: {toxic_gas: 1.2, ground_stability: -0.3}
    artifact_damage: 0.15
  - id: STORM
    name: Storm
    radius: 0.35
    field_deltas: {water_availability: 0.8, temperature: -0.5, ground_stability: -0.4}
    resource_deltas: {SHELL: 0.5, WATER: 0.8}
    artifact_damage: 0.7
  - id: BLIGHT
    name: Blight
    radius: 0.3
    field_deltas: {ground_stability: -0.6}
    resource_deltas: {KELP: -1.2, FUNGUS: -1.2, CHITIN: -0.8, CELLULOSE: -1.2}
    artifact_damage: 0.05
