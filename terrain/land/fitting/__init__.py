"""What is fitted to the finished land: pads, towns and roads.

All of it is planned on fixed grids of the world and kept as shapes in metres, so that every size
and tile finds the same. Places are (east, south), and a third column is the height.
"""
