"""What people teach: votes, ratings and annotations."""
