class MoodlensError(Exception):
    """A problem that the user can fix. Its message is one line and is shown as it is."""
