"""Timings, each beside MAgent2 in the same run."""
