operations:
  - {slot: WASH, id: SIEVE, name: Sieve}
  - {slot: GRIND, id: MILL, name: Mill}
  - {slot: FERMENT, id: BIND, name: Bind}
  - {slot: ALKALINE_TREAT, id: ETCH, name: Plasma etch}
  - {slot: MINERALIZE, id: FIRE, name: Fire}
  - {slot: ALIGN, id: DRAW, name: Draw fibres}
  - {slot: WEAVE, id: FREEZE_CAST, name: Freeze-cast}
  - {slot: PRESS, id: COMPACT, name: Compact}
  - {slot: DRY, id: ANNEAL, name: Anneal}
  - {slot: COAT, id: GLAZE, name: Glaze}

facilities:
  - {slot: NONE, id: NONE, name: None, color: "#000000"}
  - {slot: FERMENTER, id: CASTING_BAY, name: Casting bay, color: "#6fc3f0", operations: [BIND, FREEZE_CAST]}
  - {slot: WASHER, id: MILL_HOUSE, name: Mill house, color: "#d8b26e", operations: [SIEVE, MILL, COMPACT]}
  - {slot: PRESS, id: SOLAR_KILN, name: Solar kiln, color: "#ff7a33", operations: [FIRE, ANNEAL, GLAZE]}
  - {slot: ALIGNER, id: PLASMA_SHOP, name: Plasma shop, color: "#d77af0", operations: [ETCH, DRAW]}
  - {slot: TESTER, id: LABORATORY, name: Laboratory, color: "#5fd38d"}
  - {slot: ARCHIVE, id: RELAY, name: Relay, color: "#f4f1ea"}

placements:
  - {facility: MILL_HOUSE, position: [0.22, 0.51], offset: [-2, -1], jitter: west_pad}
  - {facility: CASTING_BAY, position: [0.22, 0.51], offset: [0, -1], jitter: west_pad}
  - {facility: SOLAR_KILN, position: [0.22, 0.51], offset: [2, -1], jitter: west_pad}
  - {facility: PLASMA_SHOP, position: [0.22, 0.51], offset: [2, 1], jitter: west_pad}
  - {facility: LABORATORY, position: [0.22, 0.51], offset: [0, 1], jitter: west_pad}
  - {facility: RELAY, position: [0.22, 0.51], offset: [-2, 1], jitter: west_pad}
  - {facility: MILL_HOUSE, position: [0.78, 0.53], offset: [-2, -1], jitter: east_pad}
  - {facility: CASTING_BAY, position: [0.78, 0.53], offset: [0, -1], jitter: east_pad}
  - {facility: SOLAR_KILN, position: [0.78, 0.53], offset: [2, -1], jitter: east_pad}
  - {facility: PLASMA_SHOP, position: [0.78, 0.53], offset: [2, 1], jitter: east_pad}
  - {facility: LABORATORY, position: [0.78, 0.53], offset: [0, 1], jitter: east_pad}
  - {facility: RELAY, position: [0.78, 0.53], offset: [-2, 1], jitter: east_pad}
