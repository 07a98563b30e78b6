format_version: 1
id: lunar_outpost
name: Lunar Outpost
version: 1.0.0
description: A crater near the Moon's pole, where glass and ceramics are fired from soil, ice and lander scrap.
agent_prompt: prompt.md
documents:
  terrains: geometry.yaml
  geometry: geometry.yaml
  resources: resources.yaml
  facilities: facilities.yaml
  operations: facilities.yaml
  fields: weather.yaml
  disturbances: weather.yaml
  materials: materials.yaml
  missions: missions.yaml
  artifacts: labels.yaml
  rendering: labels.yaml
  analysis: labels.yaml
