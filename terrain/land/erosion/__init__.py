"""The two ways to erode land."""
