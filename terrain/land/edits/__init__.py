"""The shaping edits. Each is worked out once, on a small lattice of its own called its site.

A site depends on the edit and the ground before it, and never on a map's size or tile. So a form
may use whole arrays, flow routing included, and the land is still a function of place.
"""
