"""From the prover's and the refuter's findings to verdicts."""
