"""Boards: pictures that a person or a group has kept, to arrange and to hand to a client."""
