"""Runs of outside models: models that ran elsewhere, of which only the predictions come here.

`layout` finds the columns of a file by their headings, and `roles` checks what they hold. `entries`
gathers what the file says on each item, and the subject's `CandidateReader` works the candidates
out. `inspection/predictions.py` makes a run of all that, and `examining` opens such a run.
"""
