facilities:
  - {slot: NONE, id: NONE, name: None, color: "#000000"}
  - {slot: FERMENTER, id: FERMENTER, name: Fermenter, color: "#b46ad1", operations: [FERMENT, COAT]}
  - {slot: WASHER, id: WASHER, name: Washer, color: "#45b5e8", operations: [WASH, ALKALINE_TREAT, MINERALIZE]}
  - {slot: PRESS, id: PRESS, name: Press, color: "#f08a3c", operations: [GRIND, PRESS, DRY]}
  - {slot: ALIGNER, id: ALIGNER, name: Aligner, color: "#f2d13d", operations: [ALIGN, WEAVE]}
  - {slot: TESTER, id: TESTER, name: Tester, color: "#5fd38d"}
  - {slot: ARCHIVE, id: ARCHIVE, name: Archive, color: "#f4f1ea"}

# Three yards. From any station of a yard, all its others are in sight.
placements:
  - {facility: WASHER, position: [0.36, 0.32], offset: [-1, -1], jitter: north_yard}
  - {facility: FERMENTER, position: [0.36, 0.32], offset: [1, -1], jitter: north_yard}
  - {facility: PRESS, position: [0.36, 0.32], offset: [-1, 1], jitter: north_yard}
  - {facility: ALIGNER, position: [0.36, 0.32], offset: [1, 1], jitter: north_yard}
  - {facility: TESTER, position: [0.36, 0.32], offset: [0, 0], jitter: north_yard}
  - {facility: ARCHIVE, position: [0.36, 0.32], offset: [2, 0], jitter: north_yard}
  - {facility: WASHER, position: [0.41, 0.68], offset: [-1, -1], jitter: south_yard}
  - {facility: FERMENTER, position: [0.41, 0.68], offset: [1, -1], jitter: south_yard}
  - {facility: PRESS, position: [0.41, 0.68], offset: [-1, 1], jitter: south_yard}
  - {facility: ALIGNER, position: [0.41, 0.68], offset: [1, 1], jitter: south_yard}
  - {facility: TESTER, position: [0.41, 0.68], offset: [0, 0], jitter: south_yard}
  - {facility: ARCHIVE, position: [0.41, 0.68], offset: [2, 0], jitter: south_yard}
  - {facility: WASHER, position: [0.8, 0.49], offset: [-1, -1], jitter: inland_yard}
  - {facility: FERMENTER, position: [0.8, 0.49], offset: [1, -1], jitter: inland_yard}
  - {facility: PRESS, position: [0.8, 0.49], offset: [-1, 1], jitter: inland_yard}
  - {facility: ALIGNER, position: [0.8, 0.49], offset: [1, 1], jitter: inland_yard}
  - {facility: TESTER, position: [0.8, 0.49], offset: [0, 0], jitter: inland_yard}
  - {facility: ARCHIVE, position: [0.8, 0.49], offset: [2, 0], jitter: inland_yard}
