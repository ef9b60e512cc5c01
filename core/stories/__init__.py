"""Arithmetic word problems."""
