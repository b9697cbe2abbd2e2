"""The classic fractals of `terrain fractal`: their options, and each family made into scenes."""
