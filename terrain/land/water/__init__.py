"""Drainage, lakes and rivers. `waters.py` is all that the rest of the package may rely on."""
