"""From passages to entries: each formula with what the words around it say. Nothing here knows what a name means."""
