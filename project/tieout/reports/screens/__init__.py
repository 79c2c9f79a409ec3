"""Research results as a screen shows them: formatted, and each with the field that it ties to."""
