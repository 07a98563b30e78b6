artifact_type: {slot: MATERIAL_SYSTEM, id: INSTALLATION, name: Installation}
examples: [frost wick, dust fence, impact berm, radiator louvre, self-sealing liner, soil starter]

services:
  - {slot: water_capture, name: Frost trapping}
  - {slot: remediation, name: Dust capture}
  - {slot: structural_support, name: Shielding}
  - {slot: adaptive_regulation, name: Thermal control}
  - {slot: self_maintenance, name: Self-sealing}
  - {slot: ecological_support, name: Soil building}
field_overlays:
  - {field: temperature, color: "#e4572e"}
  - {field: water_availability, color: "#4aa8e8"}
  - {field: ground_stability, color: "#3f8f3a"}
  - {field: toxic_gas, color: "#8e5bb0"}
  - {field: solar, color: "#e8b20e"}

property_names:
  permeability: wicking
  adhesion: dust_affinity
  healing: self_sealing
  responsiveness: thermal_response
  degradation: weathering
