"""A toy subject, the plurals of English nouns. It shows the least that a new subject must say."""
