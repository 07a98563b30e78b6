# The material model of a package that has no `materials` document. Each operation's `effects` are added in
# proportion to intensity and clipped only at the end, so the order of the steps makes no difference.
composition: [iron, copper, carbon, silicate, flux, volatile]
derived:
  metal: clip(iron + copper)
state:
  purity: clip(0.25 + 0.65 * (iron + copper))
  porosity: 0.48
  grain_refinement: 0.18
  work_hardening: 0.05
  thermal_control: 0.12
  oxidation: clip(0.45 + 0.35 * volatile)
  quality: 0.42
finish:
  purity: clip(purity)
  porosity: clip(porosity)
  grain_refinement: clip(grain_refinement)
  work_hardening: clip(work_hardening)
  thermal_control: clip(thermal_control)
  oxidation: clip(oxidation)
  quality: clip(quality - 0.012 * max(0, total_intensity - 6) ** 2)
properties:
  stiffness: metal * (0.35 + 0.45 * work_hardening + 0.20 * grain_refinement) * (1 - 0.58 * porosity)
  toughness: metal * (0.35 + 0.38 * grain_refinement) * (1 - 0.45 * oxidation)
  permeability: 0.45 * silicate + 0.25 * carbon + 0.30 * thermal_control
  adhesion: 0.5 * purity + 0.3 * copper - 0.35 * oxidation
  healing: 0.10 + 0.25 * flux
  responsiveness: thermal_control
  degradation: oxidation + 0.3 * volatile
  quality: quality
batch:
  hydration: thermal_control
  porosity: porosity
  alignment: grain_refinement
  crosslinking: work_hardening
yield: max(0.65, 0.96 - 0.04 * total_intensity - 0.08 * volatile)
utility: >-
  0.24 * quality + 0.20 * (1 - degradation) + 0.16 * toughness + 0.10 * stiffness
  + 0.20 * max(permeability, adhesion, healing, responsiveness)
  + 0.10 * second(permeability, adhesion, healing, responsiveness)
utility_gate: 0.30
