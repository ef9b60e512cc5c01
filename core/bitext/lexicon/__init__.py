"""A bilingual lexicon, read from a model's translation tables."""
