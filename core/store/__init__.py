"""What is stored: folders, pictures and their features, in SQLite."""
