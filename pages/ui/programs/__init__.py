"""The widgets of the Programs page and the Workbench."""
