"""The Python front end: plain SymPy claims, derivation scripts and the catalogue."""
