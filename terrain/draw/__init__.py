"""Palettes, relief shading, and a small scene model with PNG, SVG and GIF back ends."""
