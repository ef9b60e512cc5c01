"""Sets of MathQA problems: public, and a person's own."""
