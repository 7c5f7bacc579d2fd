"""The language server. Only this package knows the protocol."""
