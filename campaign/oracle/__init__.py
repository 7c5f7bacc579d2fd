"""What a term is worth at a point, worked out from the operators' definitions alone."""
