"""The generator for the syllabus of ages 8 to 13. `scene` describes its files."""
