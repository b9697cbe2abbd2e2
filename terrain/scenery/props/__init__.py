"""The meshes of trees, plants, rocks and buildings."""
