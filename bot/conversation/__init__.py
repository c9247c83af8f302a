"""One conversation for every channel: a Message in, a Reply out. Start reading at router.py."""
