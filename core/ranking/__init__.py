"""Ranking: each signal scores pictures, and the ranker adds them up. Start at ranker.py."""
