# Formulas may use numbers, the names declared above them, + - * / **, and min, max, second, abs and clip.
# Inside {braces}, put quotes around a formula that has a comma.
composition: [fibre, resin, clay, stone, char, water]

# Worked out once from the blend.
derived:
  brick: clip(5 * clay * stone)
  composite: clip(4 * fibre * resin)

# What the steps change, with its starting value.
state:
  wetness: 0.2 + 0.8 * water
  openness: 0.35
  order: 0.15
  bonding: 0.1
  activity: 0.15
  care: 0.4

# Added to the fixed effects in workshop.yaml. An effect that reads the state makes the order of steps matter.
effects:
  COMB: {order: 0.9 * wetness}
  BAKE: {bonding: 0.9 * (1 - wetness)}
  ROT: {activity: 0.8 * wetness}

# How an effect changes a variable's `value`. This rule closes part of the gap to 1 or 0, so repeats pay less.
update: value + intensity * (clip(effect) * (1 - value) - clip(-effect) * value)

# All eight are required, and each is clipped to 0-1.
properties:
  stiffness: (0.3 + 0.7 * brick) * (0.2 + 0.7 * bonding)
  toughness: (0.3 + 0.7 * composite) * (0.2 + 0.7 * order)
  permeability: (0.3 + 0.6 * fibre) * openness
  adhesion: (0.3 + 0.6 * char) * activity
  healing: (0.2 + 0.7 * resin) * (1 - bonding) * care
  responsiveness: (0.3 + 2.4 * fibre * clay) * order
  degradation: (0.2 + 0.7 * fibre) * activity * (1 - bonding)
  quality: care

batch: {hydration: wetness, porosity: openness, alignment: order, crosslinking: bonding}
yield: max(0.6, 0.98 - 0.04 * total_intensity)

# Here the names of the properties mean their final values. An invention's material must reach the gate.
utility: 0.2 * quality + 0.8 * max(stiffness, toughness, permeability, adhesion, healing, responsiveness, degradation)
utility_gate: 0.35
