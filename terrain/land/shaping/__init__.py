"""The uneroded land: outlines, ranges, control grids and terraces."""
