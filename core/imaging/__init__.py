"""Files to pixels, and pixels to colours and descriptors."""
