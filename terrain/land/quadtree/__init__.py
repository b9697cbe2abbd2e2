"""Lattices of heights, and the midpoint displacement that refines them."""
