"""Probability: its operators, the named laws, and the tables that they stand for. docs/probability.md argues why."""
