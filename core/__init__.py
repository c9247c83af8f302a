"""Pictures: decoding, colour, models, the library, ranking, learning and drawing."""
