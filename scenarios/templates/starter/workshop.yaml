# `effects` are fixed changes to the state variables of materials.yaml, which can also give formulas for them.
operations:
  - {slot: WASH, id: SOAK, name: Soak, effects: {wetness: 0.7, care: 0.3}}
  - {slot: GRIND, id: GRIND, name: Grind, effects: {order: -0.6, activity: 0.3}}
  - {slot: FERMENT, id: ROT, name: Rot, effects: {openness: 0.3, care: -0.1}}
  - {slot: ALKALINE_TREAT, id: LEACH, name: Leach, effects: {activity: 0.4, bonding: -0.2}}
  - {slot: MINERALIZE, id: BAKE, name: Bake, effects: {wetness: -0.9, activity: -0.5}}
  - {slot: ALIGN, id: COMB, name: Comb, effects: {care: 0.1}}
  - {slot: WEAVE, id: WEAVE, name: Weave, effects: {order: 0.3, openness: 0.5}}
  - {slot: PRESS, id: PRESS, name: Press, effects: {openness: -0.7, bonding: 0.2}}
  - {slot: DRY, id: DRY, name: Dry, effects: {wetness: -0.8, care: 0.2}}
  - {slot: COAT, id: VARNISH, name: Varnish, effects: {openness: -0.4, care: 0.4}}

facilities:
  - {slot: NONE, id: NONE, name: None}
  - {slot: FERMENTER, id: VAT, name: Vat, color: "#b46ad1", operations: [SOAK, ROT, LEACH]}
  - {slot: WASHER, id: KILN, name: Kiln, color: "#f0643c", operations: [BAKE, DRY]}
  - {slot: PRESS, id: MILL, name: Mill, color: "#45b5e8", operations: [GRIND, PRESS]}
  - {slot: ALIGNER, id: LOOM, name: Loom, color: "#f2d13d", operations: [COMB, WEAVE, VARNISH]}
  - {slot: TESTER, id: BENCH, name: Test bench, color: "#5fd38d"}  # this slot tests batches
  - {slot: ARCHIVE, id: LIBRARY, name: Library, color: "#f4f1ea"}

# `position` is in map coordinates and `offset` in cells. A facility may be placed many times.
placements:
  - {facility: VAT, position: [0.5, 0.5], offset: [-2, -1], jitter: yard}
  - {facility: KILN, position: [0.5, 0.5], offset: [0, -1], jitter: yard}
  - {facility: MILL, position: [0.5, 0.5], offset: [2, -1], jitter: yard}
  - {facility: LOOM, position: [0.5, 0.5], offset: [-2, 1], jitter: yard}
  - {facility: BENCH, position: [0.5, 0.5], offset: [0, 1], jitter: yard}
  - {facility: LIBRARY, position: [0.5, 0.5], offset: [2, 1], jitter: yard}
