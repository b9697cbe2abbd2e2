"""Batches and tile sets, run on a concurrent.futures executor."""
