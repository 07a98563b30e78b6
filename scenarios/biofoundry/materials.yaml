composition: [fibre, chitin, gel, mineral, enzyme, water]

# Each property needs two constituents that no one biome supplies together.
derived:
  composite: clip(5 * fibre * mineral)
  laminate: clip(5 * fibre * chitin)
  sponge: clip(5.8 * fibre * gel)
  sorbent: clip(5.8 * chitin * gel)
  culture: clip(9 * enzyme * gel)
  ionic_gel: clip(5.5 * mineral * gel)
  compost: clip(8 * enzyme * fibre)

state:
  hydration: clip(0.25 + 0.9 * water + 0.3 * gel)
  porosity: 0.35
  alignment: 0.15
  crosslinking: 0.1
  fineness: 0.15
  activation: 0.12
  vitality: clip(0.1 + 0.3 * enzyme)
  purity: 0.4

# An effect closes that share of the gap to 1, or to 0 if it is negative, so repeating a step pays less.
update: value + intensity * (clip(effect) * (1 - value) - clip(-effect) * value)

effects:
  WASH:  # rinses ground matter best, and rinses away what alkali and cultures left
    hydration: 0.65
    purity: 0.3 + 0.5 * fineness
    activation: -0.15
    vitality: -0.1
  GRIND:  # works on dry matter, and undoes any structure
    fineness: 0.9 - 0.6 * hydration
    alignment: -0.8
    crosslinking: -0.5
  FERMENT:  # needs water, and an open, mild substrate
    vitality: hydration * (0.6 + 1.2 * enzyme + 0.4 * fineness) * (1 - crosslinking) * (1 - 0.7 * activation)
    porosity: 0.4 * hydration
    alignment: -0.3
    purity: -0.15
  ALKALINE_TREAT:  # exposes binding sites, and kills
    activation: (0.35 + 0.7 * fineness) * (0.5 + 0.6 * hydration) * (1 - 0.7 * crosslinking)
    vitality: -0.9
    purity: 0.15
  MINERALIZE:  # sets the structure as it stands
    crosslinking: hydration * (0.4 + 1.1 * mineral + 0.4 * activation)
    porosity: -0.2
    vitality: -0.4
  ALIGN:  # only wet, unset matter can be drawn
    alignment: (0.15 + 0.9 * hydration) * (1 - crosslinking)
    porosity: -0.15
  WEAVE:  # an open mesh of aligned strands
    porosity: 0.2 + 0.6 * alignment
    crosslinking: 0.25 * alignment
    alignment: 0.15
    fineness: -0.3
  PRESS:
    porosity: -0.8 + 0.3 * hydration
    hydration: -0.4
    crosslinking: 0.2 * fineness
    vitality: -0.3
  DRY:  # water leaves pores behind
    hydration: -0.85
    porosity: 0.4 * hydration
    vitality: -0.35
    purity: 0.1
  COAT:  # takes on dry matter, and seals its pores and binding sites
    crosslinking: 0.55 - 0.35 * hydration
    porosity: -0.35
    activation: -0.4
    purity: 0.45 * (1 - hydration)

finish:
  finish_quality: clip((0.25 + 0.8 * purity) * (1 - 0.5 * water) - 0.02 * max(0, total_intensity - 5) ** 2)
  soundness: 0.7 + 0.3 * finish_quality
  # 1 when half set: loose matter falls apart, and fully set matter is brittle.
  suppleness: 4 * crosslinking * (1 - crosslinking)

properties:
  stiffness: >-
    soundness * (0.45 + 0.55 * composite) * (0.2 + 0.45 * crosslinking + 0.35 * alignment)
    * (1.08 - 0.45 * porosity) * (1 - 0.35 * hydration)
  toughness: >-
    soundness * (0.45 + 0.4 * laminate + 0.15 * max(laminate, composite))
    * (0.18 + 0.74 * alignment) * (0.55 + 0.45 * suppleness) * (1 - 0.3 * porosity) * 1.05
  permeability: >-
    soundness * (0.45 + 0.55 * sponge) * (0.1 + 0.95 * porosity) * (1 - 0.4 * hydration) * (1 - 0.25 * crosslinking)
  adhesion: soundness * (0.45 + 0.55 * sorbent) * (0.2 + 0.8 * activation) * (0.7 + 0.3 * porosity)
  healing: soundness * (0.4 + 0.6 * culture) * (0.15 + 0.85 * vitality) * (0.55 + 0.4 * hydration)
  responsiveness: >-
    soundness * (0.45 + 0.55 * ionic_gel) * (0.3 + 0.6 * alignment) * (0.4 + 0.6 * hydration)
    * (0.6 + 0.4 * suppleness)
  degradation: 0.95 * (0.45 + 0.55 * compost) * (0.15 + 0.5 * vitality + 0.35 * fineness) * (1 - 0.7 * crosslinking)
  quality: finish_quality

batch: {hydration: hydration, porosity: porosity, alignment: alignment, crosslinking: crosslinking}
yield: max(0.55, 0.98 - 0.035 * total_intensity - 0.3 * water * (1 - hydration))

# A material is useful if it is good at something.
utility: >-
  0.7 * max(stiffness, toughness, permeability, adhesion, healing, responsiveness, degradation)
  + 0.2 * second(stiffness, toughness, permeability, adhesion, healing, responsiveness, degradation)
  + 0.1 * quality
utility_gate: 0.27
