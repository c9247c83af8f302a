"""The searchable features in memory, and each person's view of them."""
