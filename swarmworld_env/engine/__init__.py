"""State and rules. Nothing here knows of PettingZoo, policies, files or text."""

REVISION = 0
"""Rises with any change to the physics, together with the version in the environment's id."""
