"""The widgets of the Programs page and the Workbench."""

from .drawing import case_link

__all__ = ["case_link"]
