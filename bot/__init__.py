"""People: one conversation, and the thin adapters that carry it."""
