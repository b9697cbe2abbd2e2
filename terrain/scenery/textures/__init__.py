"""Pictures painted by code: the tiling ground, and the atlas that all props share."""
