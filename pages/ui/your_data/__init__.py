"""The widgets of the Your data page: one module a subject, and those that they share."""
