"""The classic algorithms: pure functions that return results and steps, and never draw."""
