"""Prove the steps of a derivation for all sizes, or refute them with a small counterexample.

The public names are loaded on first use, so that importing the kernel loads neither SymPy nor the search.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "claims": "Checked",
    "catalogue": "prove latex",
    "derivation": "Derivation",
    "steps": "equals at_most at_least less_than greater_than",
    "blocks": "blocks kronecker vec",
    "probability": "E Var Cov Pr independent distributed Total KL entropy "
    "Normal Bernoulli Binomial Poisson Uniform Exponential Gamma Beta",
    "integrals": "Integral gamma beta digamma erf normal_cdf arctan",
    "varying": "proportional up_to_a_constant argmin argmax",
    "functions": "Sum Product Max Min frac exp log sqrt tanh sin cos factorial binomial pi oo derivative limit "
    "gaussian norm dot trace det inverse hadamard diag table identity ones zeros eigenvalues eigenvectors "
    "delta count cases implies at for_all",
}
_MODULES = {name: f"showthat.scripts.{module}" for module, names in _HOMES.items() for name in names.split()}
_MODULES |= dict.fromkeys(("check", "check_text", "check_file", "Findings"), "showthat.interfaces.python")
__all__ = list(_MODULES)
_MODULES["load_ipython_extension"] = "showthat.interfaces.python"


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'showthat' has no attribute {name!r}", name=name)
    globals()[name] = value = getattr(import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
