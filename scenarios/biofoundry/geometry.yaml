# Each biome comes twice, so that something new is always within a few plans' walk.
jitter:
  mirror: true
  roughness: 0.03
  groups:
    coast: 0.025
    north_yard: 0.04
    south_yard: 0.04
    inland_yard: 0.04
    north_grove: 0.05
    south_grove: 0.05
    shore_garden: 0.04
    inland_garden: 0.05
    north_field: 0.05
    south_field: 0.05
    north_spring: 0.04
    south_spring: 0.04
    spoil: 0.04

base_terrain: MEADOW
features:
  - {terrain: TIDAL, shape: {kind: rectangle, bounds: [-1, -1, 0.21, 2], jitter: coast}}
  - {name: Estuary, terrain: TIDAL, shape: {kind: ridge, start: [0.15, 0.52], end: [0.44, 0.49], width: 0.05, jitter: coast}}
  - {terrain: DEEP_WATER, shape: {kind: rectangle, bounds: [-1, -1, 0.09, 2], jitter: coast}}
  - {name: Bay, terrain: DEEP_WATER, shape: {kind: ellipse, center: [0.07, 0.52], radius: [0.09, 0.1], jitter: coast}}
  - {terrain: FUNGAL_GROVE, shape: {kind: ellipse, center: [0.36, 0.1], radius: [0.11, 0.12], jitter: north_grove}}
  - {terrain: FUNGAL_GROVE, shape: {kind: ellipse, center: [0.64, 0.7], radius: [0.09, 0.12], jitter: south_grove}}
  - {terrain: CHITIN_GARDEN, shape: {kind: ellipse, center: [0.3, 0.88], radius: [0.09, 0.11], jitter: shore_garden}}
  - {terrain: CHITIN_GARDEN, shape: {kind: ellipse, center: [0.61, 0.27], radius: [0.09, 0.11], jitter: inland_garden}}
  - {terrain: CELLULOSE_FIELD, shape: {kind: ellipse, center: [0.86, 0.17], radius: [0.15, 0.17], jitter: north_field}}
  - {terrain: CELLULOSE_FIELD, shape: {kind: ellipse, center: [0.54, 0.91], radius: [0.13, 0.1], jitter: south_field}}
  - {terrain: MINERAL_SPRING, shape: {kind: ellipse, center: [0.56, 0.07], radius: [0.075, 0.09], jitter: north_spring}}
  - {terrain: MINERAL_SPRING, shape: {kind: ellipse, center: [0.85, 0.8], radius: [0.11, 0.14], jitter: south_spring}}
  - {name: Spoil, terrain: TEST_FIELD, shape: {kind: ellipse, center: [0.58, 0.49], radius: [0.09, 0.1], jitter: spoil}}
  - {terrain: FOUNDRY, shape: {kind: ellipse, center: [0.36, 0.32], radius: [0.055, 0.07], jitter: north_yard}}
  - {terrain: FOUNDRY, shape: {kind: ellipse, center: [0.41, 0.68], radius: [0.055, 0.07], jitter: south_yard}}
  - {terrain: FOUNDRY, shape: {kind: ellipse, center: [0.8, 0.49], radius: [0.055, 0.07], jitter: inland_yard}}
