"""The soundness campaign: random claims, judged by an evaluator that shares only the term types with showthat."""
