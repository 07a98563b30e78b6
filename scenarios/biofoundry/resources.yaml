resources:  # composition: fibre, chitin, gel, mineral, enzyme, water
  - {slot: NONE, id: NONE, name: None, color: "#000000", composition: [0, 0, 0, 0, 0, 0]}
  - {slot: KELP, id: KELP, name: Kelp, color: "#17694a", composition: [0.04, 0, 0.76, 0.02, 0, 0.18]}
  - {slot: SHELL, id: SHELL, name: Shell, color: "#fbeee0", composition: [0, 0.25, 0.03, 0.72, 0, 0]}
  - {slot: FUNGUS, id: FUNGUS, name: Fungus, color: "#cf9be0", composition: [0.06, 0.2, 0.04, 0, 0.5, 0.2]}
  - {slot: CHITIN, id: CHITIN, name: Chitin, color: "#7d3c17", composition: [0, 0.9, 0.02, 0.04, 0, 0.04]}
  - {slot: CELLULOSE, id: CELLULOSE, name: Cellulose, color: "#9c8410", composition: [0.92, 0, 0.02, 0, 0, 0.06]}
  - {slot: MINERAL, id: MINERAL, name: Mineral, color: "#525c6b", composition: [0, 0, 0, 0.97, 0, 0.03]}
  - {slot: WATER, id: WATER, name: Water, color: "#2288e8", composition: [0, 0, 0, 0, 0, 1]}
  - {slot: CATALYST, id: CATALYST, name: Catalyst, color: "#e8336d", composition: [0, 0, 0, 0.05, 0.95, 0]}

deposits:
  # Stray plants in the meadow: enough for a first experiment, too little to build on.
  - {resource: CELLULOSE, shape: {kind: noise, probability: 0.03}, capacity: 1.2, regrowth: 0.001}
  - {resource: KELP, shape: {kind: rectangle, bounds: [-1, -1, 0.17, 2], jitter: coast}, regrowth: 0.003}
  - {resource: KELP, shape: {kind: ridge, start: [0.15, 0.52], end: [0.42, 0.49], width: 0.04, jitter: coast}, regrowth: 0.003}
  - {resource: SHELL, shape: {kind: ridge, start: [0.2, 0.1], end: [0.2, 0.36], width: 0.04, jitter: coast}, regrowth: 0.0005}
  - {resource: SHELL, shape: {kind: ridge, start: [0.2, 0.64], end: [0.2, 0.76], width: 0.04, jitter: coast}, regrowth: 0.0005}
  - {resource: FUNGUS, shape: {kind: ellipse, center: [0.36, 0.1], radius: [0.1, 0.11], jitter: north_grove}, regrowth: 0.003}
  - {resource: FUNGUS, shape: {kind: ellipse, center: [0.64, 0.7], radius: [0.08, 0.11], jitter: south_grove}, regrowth: 0.003}
  - {resource: CHITIN, shape: {kind: ellipse, center: [0.3, 0.88], radius: [0.08, 0.1], jitter: shore_garden}, regrowth: 0.0015}
  - {resource: CHITIN, shape: {kind: ellipse, center: [0.61, 0.27], radius: [0.08, 0.1], jitter: inland_garden}, regrowth: 0.0015}
  - {resource: CELLULOSE, shape: {kind: ellipse, center: [0.86, 0.17], radius: [0.14, 0.16], jitter: north_field}, regrowth: 0.002}
  - {resource: CELLULOSE, shape: {kind: ellipse, center: [0.54, 0.91], radius: [0.12, 0.09], jitter: south_field}, regrowth: 0.002}
  - {resource: MINERAL, shape: {kind: ellipse, center: [0.56, 0.07], radius: [0.07, 0.085], jitter: north_spring}, capacity: 4}
  - {resource: MINERAL, shape: {kind: ellipse, center: [0.85, 0.8], radius: [0.1, 0.13], jitter: south_spring}, capacity: 4}
  - {resource: WATER, shape: {center: [0.85, 0.8], radius: 0.05, jitter: south_spring}, capacity: 4, regrowth: 0.01}
  - {resource: WATER, shape: {center: [0.45, 0.49], radius: 0.04, jitter: coast}, capacity: 4, regrowth: 0.01}
  - {resource: CATALYST, shape: {center: [0.58, 0.49], radius: 0.05, jitter: spoil}, capacity: 1.2, regrowth: 0.0005}
