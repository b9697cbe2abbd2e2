"""Heights and what follows from them. Arrays are [row, column], row 0 is north, and heights
are float32 metres with the sea at 0.
"""
