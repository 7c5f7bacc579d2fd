"""What the command line, Python, the editor and the assistant share. Nothing here knows which of them is asking."""
