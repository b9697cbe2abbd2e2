"""The browser preview."""
