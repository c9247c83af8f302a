"""The web chat: the conversation in a browser."""
