"""The tools that an assistant calls. Only `server` knows the protocol."""
