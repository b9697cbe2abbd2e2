"""Names for towns, rivers, lakes, peaks, ranges and seas."""
