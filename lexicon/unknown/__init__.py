"""Words that no table lists: spelling, inflection, translation and estimated moods."""
