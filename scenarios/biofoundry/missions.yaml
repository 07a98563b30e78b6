title: A coast that looks after itself
objective: >-
  Leave behind artifacts that capture water, clean polluted ground, stand up to storms, adapt to the weather,
  mend themselves and feed poor soil. The weakest of the six services counts as well as the strongest.
milestones:
  - Find a yard of stations and two different biomes.
  - Process a batch and test it.
  - Change the blend or the order of the steps, and compare.
  - Build an artifact where its service is needed, and give it a controller.
  - Improve a service that nothing supplies well yet.
# It uses every resource, so a layout that lacks one is redrawn.
default_recipe:
  inputs:
    - {resource: KELP, mass: 1.0}
    - {resource: CELLULOSE, mass: 1.0}
    - {resource: SHELL, mass: 0.1}
    - {resource: FUNGUS, mass: 0.1}
    - {resource: CHITIN, mass: 0.1}
    - {resource: MINERAL, mass: 0.1}
    - {resource: WATER, mass: 0.1}
    - {resource: CATALYST, mass: 0.1}
  steps:
    - {operation: WASH, intensity: 0.7}
    - {operation: WEAVE, intensity: 0.6}
    - {operation: DRY, intensity: 0.8}
