fields:
  - id: temperature
    name: Ground temperature
    diffusion: 0.04
    decay: 0.01
    sources: {PLAIN: 0.005, MARE: 0.008, WRECK_SITE: 0.005, GLASS_BEDS: 0.006, HIGHLANDS: 0.009, WORK_PAD: 0.006, LANDING_ZONE: 0.005}
    initial:
      constant: 0.5
      noise: 0.01
      terrain_offsets: {CHASM: -0.5, SHADOWED_FLOOR: -0.5, MARE: 0.3, GLASS_BEDS: 0.1, HIGHLANDS: 0.4, WORK_PAD: 0.1}
  - id: water_availability
    name: Frost
    diffusion: 0.06
    decay: 0.01
    sources: {CHASM: 0.008, SHADOWED_FLOOR: 0.009, PLAIN: 0.001, GLASS_BEDS: 0.004, WRECK_SITE: 0.002}
    initial:
      noise: 0.01
      terrain_offsets: {CHASM: 0.8, SHADOWED_FLOOR: 0.9, PLAIN: 0.1, GLASS_BEDS: 0.4, WRECK_SITE: 0.2}
  - id: ground_stability
    name: Soil fertility
    diffusion: 0.03
    decay: 0.008
    sources: {PLAIN: 0.002, MARE: 0.005, GLASS_BEDS: 0.006, SHADOWED_FLOOR: 0.003}
    initial:
      noise: 0.02
      terrain_offsets: {PLAIN: 0.25, MARE: 0.62, GLASS_BEDS: 0.75, SHADOWED_FLOOR: 0.38}
  - id: toxic_gas
    name: Lofted dust
    diffusion: 0.07
    decay: 0.008
    sources: {LANDING_ZONE: 0.008, WRECK_SITE: 0.003, WORK_PAD: 0.003}
    initial:
      terrain_offsets: {LANDING_ZONE: 0.9, WRECK_SITE: 0.35, WORK_PAD: 0.3}
  - {id: solar, name: Sunlight, day_cycle: true, period: 192, night: 0.1, amplitude: 0.9, initial: {constant: 0.55}}

disturbances:
  - id: FLARE
    name: Solar flare
    radius: 0.5
    field_deltas: {temperature: 0.8, water_availability: -0.7}
    resource_deltas: {ICE: -0.5}
    artifact_damage: 0.15
  - id: IMPACT
    name: Meteorite impact
    radius: 0.25
    field_deltas: {toxic_gas: 0.7, ground_stability: -0.6}
    resource_deltas: {CHONDRITE: 1.0, REGOLITH: 1.0}
    terrain_transform: GLASS_BEDS
    transform_threshold: 0.97
    artifact_damage: 0.8
  - id: DUST_FRONT
    name: Dust front
    radius: 0.35
    field_deltas: {toxic_gas: 0.9, temperature: -0.5}
    artifact_damage: 0.2
