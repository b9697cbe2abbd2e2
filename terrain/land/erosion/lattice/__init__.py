"""Erosion of the home square, level by level as its lattice is refined. It needs Numba."""
