"""The colour scale, and the moods and words that it predicts from a palette."""
