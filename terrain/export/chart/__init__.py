"""A map to print, with names, symbols and a frame."""
