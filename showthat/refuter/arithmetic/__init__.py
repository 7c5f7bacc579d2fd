"""Exact rationals, rigorous balls, dual numbers and germs, with the functions and matrices over all of them."""
