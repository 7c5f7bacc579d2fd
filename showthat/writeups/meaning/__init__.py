"""From untyped trees to typed terms, in the scope that the directives build."""
