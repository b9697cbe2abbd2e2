"""A map as a game board of square or hexagonal cells."""
