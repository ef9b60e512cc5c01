"""The guided lessons: their steps, the experiments behind their scores, and their exercises."""
