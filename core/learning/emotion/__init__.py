"""An emotion space learned from ratings on adjective pairs (Wang and Wang, 2004)."""
