"""Drainage, lakes and rivers on a lattice of the home square. They need Numba."""
