"""Options declared once, and the way from flags, keywords and presets to checked settings."""
