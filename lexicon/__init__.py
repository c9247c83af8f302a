"""Words: the annotated lexicon, the mood vector, and text -> Query."""
