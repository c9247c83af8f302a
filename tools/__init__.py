"""Commands that rebuild generated files."""
