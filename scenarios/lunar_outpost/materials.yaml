# Powder is shaped while it is loose, and firing locks that shape in. Firing also burns the binder and leaves
# stress behind, which only annealing relieves.
composition: [silica, alumina, oxide, polymer, carbon, ice]

derived:
  mullite: clip(6.5 * alumina * max(0, silica - 0.15))
  reinforced: clip(5 * silica * polymer)
  slurry: clip(6 * ice * alumina)
  getter: clip(7 * carbon * max(0, oxide - 0.1))
  sealant: clip(6 * polymer * ice)
  laminate: clip(5 * oxide * polymer)
  loam: clip(8 * carbon * ice)

state:
  fineness: 0.2
  pores: 0.4
  fusion: 0
  binder: 0.1
  fibres: 0.05
  stress: 0.15
  surface: 0.15
  grading: 0.4

update: clip(value + effect * intensity)

effects:
  SIEVE:
    grading: 0.7 * (1 - grading) * (1 - fusion) * (1 - binder)
    fineness: 0.2 * (1 - fineness) * (1 - fusion)
  MILL:
    fineness: 0.75 * (1 - fineness)
    fusion: -0.8 * fusion
    fibres: -0.9 * fibres
    binder: -0.5 * binder
    pores: 0.6 * (0.4 - pores)
  BIND:
    binder: (0.35 + 0.7 * polymer + 0.25 * surface) * (1 - binder) * (1 - 0.7 * fusion)
    pores: -0.25 * pores
    surface: -0.5 * surface
  ETCH:
    surface: (0.3 + 0.35 * fineness + 0.3 * pores) * (1 - surface)
    binder: -0.5 * binder
    stress: 0.15 * (1 - stress)
  FIRE:
    fusion: (0.45 + 0.5 * fineness) * (1 - fusion)
    pores: (0.4 * binder - 0.15) * pores * (1 - pores)
    binder: -0.95 * binder
    surface: -0.5 * surface
    stress: 0.4 * (1 - stress)
  DRAW:
    fibres: (0.3 + 0.6 * max(binder, 0.7 * fusion)) * (1 - fibres)
    stress: 0.2 * (1 - stress)
  FREEZE_CAST:
    pores: clip(0.3 + 0.6 * ice + 0.3 * fineness) * (1 - pores) * (1 - fusion)
    fibres: 0.15 * (1 - fibres) * (1 - fusion)
  COMPACT:
    pores: -0.75 * pores * (1 - fusion)
    stress: 0.6 * fusion * (1 - stress)
  ANNEAL:
    stress: -0.85 * stress
    binder: -0.15 * binder
  GLAZE:
    grading: 0.6 * fusion * (1 - grading)
    fusion: 0.2 * (1 - fusion)
    pores: -0.4 * pores
    surface: -0.8 * surface

finish:
  workmanship: clip(0.35 + 0.7 * grading - 0.3 * stress - 0.02 * max(0, total_intensity - 5) ** 2)
  sound: 0.62 + 0.3 * workmanship

properties:
  stiffness: sound * (0.45 + 0.55 * mullite) * (0.25 + 0.75 * fusion) * (1.08 - 0.6 * pores) * (1 - 0.25 * stress)
  toughness: sound * (0.45 + 0.55 * reinforced) * (0.25 + 0.55 * fibres + 0.25 * binder) * (1 - 0.5 * stress)
  permeability: sound * (0.45 + 0.55 * slurry) * pores * (0.7 + 0.35 * fusion)
  adhesion: sound * (0.45 + 0.55 * getter) * (0.2 + 0.8 * surface) * (0.75 + 0.25 * fineness)
  healing: sound * (0.45 + 0.55 * sealant) * (0.2 + 0.8 * binder) * (1 - 0.8 * fusion) * (1 - 0.3 * fibres)
  responsiveness: sound * (0.45 + 0.55 * laminate) * (0.25 + 0.75 * fibres) * (0.7 + 0.45 * min(stress, 0.7))
  degradation: 0.9 * (0.4 + 0.6 * loam) * (0.1 + 0.6 * fineness + 0.3 * surface) * (1 - 0.9 * max(fusion, binder))
  quality: workmanship

batch: {hydration: ice * (1 - fusion), porosity: pores, alignment: fibres, crosslinking: "max(fusion, binder)"}
yield: max(0.5, 0.98 - 0.03 * total_intensity - 0.5 * fusion * (ice + polymer))
utility: >-
  0.85 * max(stiffness, toughness, permeability, adhesion, healing, responsiveness, degradation) + 0.15 * quality
utility_gate: 0.30
