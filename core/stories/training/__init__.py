"""Training the word-problem models, and measuring the labels that they learn from."""
