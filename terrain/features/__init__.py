"""Points, lines and polygons in world metres, the same whatever the map's size."""
