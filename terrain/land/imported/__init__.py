"""The user's grids and pictures, read into heights."""
