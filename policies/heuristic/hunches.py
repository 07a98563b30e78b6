"""All that the policy assumes beforehand: what the plain names of services, actuators and sensors suggest.

They only bias first guesses. Measurements decide what is kept.
"""

ACTUATOR_FOR = {
    "water_capture": "collect_water",
    "remediation": "remove_contamination",
    "structural_support": "grow",
    "adaptive_regulation": "set_opening",
    "self_maintenance": "heal",
    "ecological_support": "emit_signal",
}

SENSORS_FOR = {
    "collect_water": (("moisture", True), ("stored_water", False), ("reserve", True)),
    "remove_contamination": (("contamination", True), ("reserve", True)),
    "heal": (("health", False), ("reserve", True)),
    "grow": (("maturity", False), ("reserve", True)),
    "emit_signal": (("nutrients", False), ("reserve", True)),
    "set_opening": (("storm", False), ("moisture", True), ("solar", True), ("temperature", False)),
}
"""Sensors worth trying on each actuator, and whether a higher reading should drive it harder."""

SITE_FOR = {
    "water_capture": ("moisture", 1),
    "remediation": ("contamination", 1),
    "ecological_support": ("nutrients", -1),
}
"""The field that a service should care about, and whether to seek more of it or less."""
