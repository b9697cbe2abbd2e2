"""The user's edits, as checked and frozen values. What each does to the land is in `land/`."""
