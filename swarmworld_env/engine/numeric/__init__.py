"""The compiled half of the numeric interface: from heads to action rows, and from worlds to arrays."""
