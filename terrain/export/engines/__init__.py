"""A folder for each game engine, at its size and in its conventions."""
