"""One module per classic algorithm, turning its steps into a scene."""
