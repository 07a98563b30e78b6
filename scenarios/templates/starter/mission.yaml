# Agents read the objective.
title: Settle the valley
objective: Build artifacts that supply all six services, and that go on working without you.
milestones:
  - Test a batch.
  - Build an artifact and give it a controller.

# Agents never see this. Every map must hold its inputs, and `scenario check` reports what it makes.
default_recipe:
  inputs: [{resource: STRAW, mass: 1.0}, {resource: RESIN, mass: 1.0}]
  steps: [{operation: SOAK, intensity: 0.8}, {operation: COMB, intensity: 0.8}]

# The rest only changes labels and colours.
artifact_type: {name: Structure}
examples: [dew net, windbreak]
geometry_names: {layers: courses}
property_names: {permeability: wicking}
services:
  - {slot: remediation, name: Cleaning}
field_overlays:
  - {field: water_availability, color: "#2277cc"}
