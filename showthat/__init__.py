"""Prove the steps of a derivation for all sizes, or refute them with a small counterexample."""
