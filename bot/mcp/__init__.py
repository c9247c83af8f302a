"""The Model Context Protocol server, through which an assistant uses the owner's library."""
