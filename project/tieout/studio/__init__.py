"""The studio: a web front end on `Workspace`. Its pages are built from studio/ at the root."""
