format_version: 1
id: biofoundry
name: Biofoundry
version: 1.0.0
description: A coast of kelp, fungi and reeds, where materials are grown, blended and put to work against the weather.
agent_prompt: prompt.md
documents:
  terrains: catalogs.yaml
  operations: catalogs.yaml
  geometry: geometry.yaml
  resources: resources.yaml
  facilities: facilities.yaml
  fields: fields.yaml
  disturbances: disturbances.yaml
  materials: materials.yaml
  missions: missions.yaml
  artifacts: labels.yaml
  rendering: labels.yaml
