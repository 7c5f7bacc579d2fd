"""The ways by which a claim reaches showthat."""
