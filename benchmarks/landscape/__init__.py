"""How good can a design be? A search over recipe, geometry, controller and site, in the real engine."""
