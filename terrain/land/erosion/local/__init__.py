"""`--landscape`: erosion as a rule of the quadtree, so that it has no edge and no finest scale.

Each step reads a bounded distance, and each module's MARGIN adds those distances up. A window
grown by its margin therefore gives exact values, anywhere. `landscape.py` joins the steps.
"""
