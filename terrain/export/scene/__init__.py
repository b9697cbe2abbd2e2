"""Exports of a whole scene: ground, materials, water and props."""
