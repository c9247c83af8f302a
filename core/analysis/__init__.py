"""Pixels to features, and a picture's mood and words."""
