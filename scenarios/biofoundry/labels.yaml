artifact_type: {slot: MATERIAL_SYSTEM, id: MATERIAL_SYSTEM, name: Material system}
examples: [fog net, filter mat, storm wall, breathing shade, self-mending skin, slow-release mulch]

services:
  - {slot: water_capture, name: Water capture}
  - {slot: remediation, name: Remediation}
  - {slot: structural_support, name: Structural support}
  - {slot: adaptive_regulation, name: Adaptive regulation}
  - {slot: self_maintenance, name: Self-maintenance}
  - {slot: ecological_support, name: Ecological support}
field_overlays:
  - {field: temperature, color: "#e4572e"}
  - {field: water_availability, color: "#2277cc"}
  - {field: ground_stability, color: "#3f8f3a"}
  - {field: toxic_gas, color: "#8e3bb0"}
  - {field: solar, color: "#e8b20e"}
