"""A map as files: the standard folder, and each further format."""
