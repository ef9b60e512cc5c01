"""The answer and its working, written as a pupil would write them."""
