"""Unattended work: what the sensors decide and report. Its state is the store's agenda."""
