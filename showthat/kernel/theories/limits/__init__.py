"""Limits. Each is brought to T → ∞ for a new symbol T, and a fact that mentions T holds for all large T."""
