terrains:
  - {slot: DEEP_WATER, id: DEEP_WATER, name: Deep water, color: "#1d4e74", walkable: false}
  - {slot: TIDAL, id: TIDAL, name: Tidal flat, color: "#6fb1b0"}
  - {slot: MEADOW, id: MEADOW, name: Meadow, color: "#9dbb72"}
  - {slot: FUNGAL_GROVE, id: FUNGAL_GROVE, name: Fungal grove, color: "#5d6b58"}
  - {slot: CHITIN_GARDEN, id: CHITIN_GARDEN, name: Chitin garden, color: "#c4976a"}
  - {slot: CELLULOSE_FIELD, id: CELLULOSE_FIELD, name: Cellulose field, color: "#ddd08a"}
  - {slot: MINERAL_SPRING, id: MINERAL_SPRING, name: Mineral spring, color: "#b4c4d2"}
  - {slot: FOUNDRY, id: FOUNDRY, name: Foundry yard, color: "#85624f", operations: [GRIND, DRY]}
  - {slot: TEST_FIELD, id: TEST_FIELD, name: Polluted test field, color: "#9a8c99"}

# What each one does is in materials.yaml.
operations:
  - {slot: WASH, id: WASH, name: Wash}
  - {slot: GRIND, id: GRIND, name: Grind}
  - {slot: FERMENT, id: FERMENT, name: Ferment}
  - {slot: ALKALINE_TREAT, id: ALKALINE_TREAT, name: Treat with alkali}
  - {slot: MINERALIZE, id: MINERALIZE, name: Mineralize}
  - {slot: ALIGN, id: ALIGN, name: Align}
  - {slot: WEAVE, id: WEAVE, name: Weave}
  - {slot: PRESS, id: PRESS, name: Press}
  - {slot: DRY, id: DRY, name: Dry}
  - {slot: COAT, id: COAT, name: Coat}
