"""Palettes for words and pictures, and their exports."""
