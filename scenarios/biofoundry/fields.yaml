# Inside a wide biome a field settles at source / decay, which is also where it starts.
fields:
  - id: temperature
    name: Temperature
    diffusion: 0.05
    decay: 0.01
    sources:
      {DEEP_WATER: 0.0025, TIDAL: 0.0035, MEADOW: 0.005, FUNGAL_GROVE: 0.0025, CHITIN_GARDEN: 0.0055,
       CELLULOSE_FIELD: 0.008, MINERAL_SPRING: 0.009, FOUNDRY: 0.0075, TEST_FIELD: 0.006}
    initial:
      noise: 0.01
      terrain_offsets:
        {DEEP_WATER: 0.25, TIDAL: 0.35, MEADOW: 0.5, FUNGAL_GROVE: 0.25, CHITIN_GARDEN: 0.55,
         CELLULOSE_FIELD: 0.8, MINERAL_SPRING: 0.9, FOUNDRY: 0.75, TEST_FIELD: 0.6}

  - id: water_availability
    name: Moisture
    diffusion: 0.06
    decay: 0.01
    sources:
      {DEEP_WATER: 0.01, TIDAL: 0.0085, MEADOW: 0.0022, FUNGAL_GROVE: 0.006, CHITIN_GARDEN: 0.0035,
       CELLULOSE_FIELD: 0.0006, MINERAL_SPRING: 0.007, FOUNDRY: 0.001, TEST_FIELD: 0.0015}
    initial:
      noise: 0.01
      terrain_offsets:
        {DEEP_WATER: 1, TIDAL: 0.85, MEADOW: 0.22, FUNGAL_GROVE: 0.6, CHITIN_GARDEN: 0.35,
         CELLULOSE_FIELD: 0.06, MINERAL_SPRING: 0.7, FOUNDRY: 0.1, TEST_FIELD: 0.15}

  - id: ground_stability
    name: Soil nutrients
    diffusion: 0.04
    decay: 0.008
    sources:
      {DEEP_WATER: 0.0032, TIDAL: 0.0048, MEADOW: 0.0032, FUNGAL_GROVE: 0.0072, CHITIN_GARDEN: 0.0044,
       CELLULOSE_FIELD: 0.0012, MINERAL_SPRING: 0.0008, FOUNDRY: 0.0012, TEST_FIELD: 0.0004}
    initial:
      noise: 0.02
      terrain_offsets:
        {DEEP_WATER: 0.4, TIDAL: 0.6, MEADOW: 0.4, FUNGAL_GROVE: 0.9, CHITIN_GARDEN: 0.55,
         CELLULOSE_FIELD: 0.15, MINERAL_SPRING: 0.1, FOUNDRY: 0.15, TEST_FIELD: 0.05}

  - id: toxic_gas
    name: Contamination
    diffusion: 0.06
    decay: 0.008
    sources:
      {MINERAL_SPRING: 0.0008, FOUNDRY: 0.0032, TEST_FIELD: 0.008}
    initial:
      noise: 0.005
      terrain_offsets:
        {MINERAL_SPRING: 0.1, FOUNDRY: 0.4, TEST_FIELD: 1}

  - id: solar
    name: Sunlight
    day_cycle: true
    period: 128
    night: 0.05
    amplitude: 0.9
    initial: {constant: 0.5}
