# A scenario is this manifest and the files that it names. After each edit, run
#   swarmworld scenario check FOLDER
#   swarmworld scenario preview FOLDER
format_version: 1
id: my_world
version: 0.1.0
description: A lake, five biomes and one workshop.
agent_prompt: prompt.md
documents:
  # Required. One file may serve several roles.
  terrains: map.yaml
  geometry: map.yaml
  resources: resources.yaml
  facilities: workshop.yaml
  operations: workshop.yaml
  fields: weather.yaml
  # Optional.
  disturbances: weather.yaml
  materials: materials.yaml
  missions: mission.yaml
  artifacts: mission.yaml
  rendering: mission.yaml
  analysis: mission.yaml
