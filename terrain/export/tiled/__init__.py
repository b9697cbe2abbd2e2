"""A map and a tileset for the Tiled editor."""
