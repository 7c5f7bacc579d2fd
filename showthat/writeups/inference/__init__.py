"""What no directive declares, worked out from the prose, the typography and the formulas themselves."""
