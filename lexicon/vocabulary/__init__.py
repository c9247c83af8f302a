"""The entries, the glossary and the references, with their tables."""
