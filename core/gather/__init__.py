"""Gathering pictures from the web. `request` is quick to import; `gatherer` does the work."""
