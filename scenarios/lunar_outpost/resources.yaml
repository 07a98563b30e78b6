resources:  # composition: silica, alumina, oxide, polymer, carbon, ice
  - {slot: NONE, id: NONE, name: None, color: "#000000", composition: [0, 0, 0, 0, 0, 0]}
  - {slot: KELP, id: REGOLITH, name: Regolith, color: "#6e665a", composition: [0.5, 0.25, 0.25, 0, 0, 0], energy: 0}
  - {slot: SHELL, id: ANORTHITE, name: Anorthite, color: "#8f86c9", composition: [0.15, 0.85, 0, 0, 0, 0]}
  - {slot: FUNGUS, id: ILMENITE, name: Ilmenite, color: "#d9534f", composition: [0.1, 0, 0.9, 0, 0, 0], energy: 0}
  - {slot: CHITIN, id: SCRAP_POLYMER, name: Scrap polymer, color: "#ffe14d", composition: [0, 0, 0, 0.9, 0.1, 0]}
  - {slot: CELLULOSE, id: GLASS_BEADS, name: Glass beads, color: "#ffd9b8", composition: [0.92, 0.04, 0.04, 0, 0, 0], energy: 0}
  - {slot: MINERAL, id: CHONDRITE, name: Chondrite, color: "#1f3d2b", composition: [0.2, 0, 0.1, 0, 0.6, 0.1], energy: 0.5}
  - {slot: WATER, id: ICE, name: Ice, color: "#b5e6ff", composition: [0, 0, 0, 0, 0.02, 0.98], energy: 1}
  - {slot: CATALYST, id: CARBON_FIBRE, name: Carbon fibre, color: "#23202b", composition: [0, 0, 0, 0.1, 0.9, 0]}

# Only frost comes back.
deposits:
  - {resource: REGOLITH, shape: {kind: noise, probability: 0.08}, capacity: 4}
  - {resource: ILMENITE, shape: {kind: ellipse, center: [0.17, 0.2], radius: [0.14, 0.13], jitter: mare}, capacity: 4}
  - {resource: ANORTHITE, shape: {kind: ridge, start: [0.62, 0.06], end: [0.95, 0.25], width: 0.08, jitter: peaks}, capacity: 4}
  - {resource: GLASS_BEADS, shape: {kind: ellipse, center: [0.2, 0.84], radius: [0.15, 0.11], jitter: beds}, capacity: 4}
  - {resource: SCRAP_POLYMER, shape: {kind: ellipse, center: [0.8, 0.85], radius: [0.12, 0.11], jitter: wreck}, capacity: 4}
  - {resource: CARBON_FIBRE, shape: {center: [0.8, 0.85], radius: 0.05, jitter: wreck}, capacity: 2}
  - {resource: CHONDRITE, shape: {center: [0.44, 0.16], radius: 0.07, jitter: 0.04}, capacity: 4}
  - {resource: ICE, shape: {kind: ellipse, radius: [0.11, 0.14], jitter: crater}, regrowth: 0.001}
