terrains:
  - {slot: DEEP_WATER, id: CHASM, name: Chasm, color: "#0d0f17", walkable: false}
  - {slot: TIDAL, id: SHADOWED_FLOOR, name: Shadowed floor, color: "#3a4d70"}
  - {slot: MEADOW, id: PLAIN, name: Regolith plain, color: "#9b9994"}
  - {slot: FUNGAL_GROVE, id: MARE, name: Basalt mare, color: "#5c5a5e"}
  - {slot: CHITIN_GARDEN, id: WRECK_SITE, name: Wreck site, color: "#b08d57"}
  - {slot: CELLULOSE_FIELD, id: GLASS_BEDS, name: Glass beds, color: "#c9805a"}
  - {slot: MINERAL_SPRING, id: HIGHLANDS, name: Sunlit highlands, color: "#e2ddcf"}
  - {slot: FOUNDRY, id: WORK_PAD, name: Work pad, color: "#5f8a86", operations: [SIEVE, COMPACT]}
  - {slot: TEST_FIELD, id: LANDING_ZONE, name: Dusty landing zone, color: "#a796b5"}

jitter:
  mirror: true
  roughness: 0.015
  groups: {crater: 0.03, mare: 0.05, wreck: 0.05, beds: 0.05, peaks: 0.04, west_pad: 0.04, east_pad: 0.04}

base_terrain: PLAIN
features:
  - {terrain: MARE, shape: {kind: ellipse, center: [0.15, 0.17], radius: [0.22, 0.2], jitter: mare}}
  - {terrain: HIGHLANDS, shape: {kind: ridge, start: [0.62, 0.06], end: [0.95, 0.25], width: 0.11, jitter: peaks}}
  - {terrain: GLASS_BEDS, shape: {kind: ellipse, center: [0.2, 0.84], radius: [0.17, 0.13], jitter: beds}}
  - {terrain: WRECK_SITE, shape: {kind: ellipse, center: [0.8, 0.85], radius: [0.13, 0.12], jitter: wreck}}
  - {terrain: LANDING_ZONE, shape: {kind: ellipse, center: [0.52, 0.86], radius: [0.1, 0.1], jitter: 0.03}}
  - {name: Crater wall, terrain: CHASM, shape: {kind: ellipse, radius: [0.17, 0.22], jitter: crater}}
  - {name: Ramps, terrain: PLAIN, shape: {kind: ridge, start: [0.3, 0.5], end: [0.7, 0.5], width: 0.07, jitter: crater}}
  - {name: Crater floor, terrain: SHADOWED_FLOOR, shape: {kind: ellipse, radius: [0.14, 0.18], jitter: crater}}
  - {terrain: WORK_PAD, shape: {kind: rectangle, bounds: [0.17, 0.45, 0.27, 0.57], jitter: west_pad}}
  - {terrain: WORK_PAD, shape: {kind: rectangle, bounds: [0.73, 0.47, 0.83, 0.59], jitter: east_pad}}
