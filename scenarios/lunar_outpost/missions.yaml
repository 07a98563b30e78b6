title: Ready for the crew
objective: >-
  Leave behind installations that trap frost, catch dust, shield against impacts, even out heat and cold, seal
  their own cracks and turn regolith into soil. The weakest of the six counts as well as the strongest.
milestones:
  - Find a work pad and two kinds of raw material.
  - Test a fired and an unfired batch.
  - Build an installation where it is needed, and give it a controller.
default_recipe:
  inputs:
    - {resource: ANORTHITE, mass: 1.0}
    - {resource: GLASS_BEADS, mass: 0.8}
    - {resource: ILMENITE, mass: 0.1}
    - {resource: SCRAP_POLYMER, mass: 0.1}
    - {resource: CHONDRITE, mass: 0.1}
    - {resource: ICE, mass: 0.1}
  steps:
    - {operation: MILL, intensity: 0.8}
    - {operation: COMPACT, intensity: 0.7}
    - {operation: FIRE, intensity: 0.8}
    - {operation: ANNEAL, intensity: 0.6}
