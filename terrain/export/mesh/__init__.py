"""The ground as triangles."""
