"""Colour: spaces, palettes and the moods that they carry."""
