"""Sets of stories: public, generated, and a person's own."""
