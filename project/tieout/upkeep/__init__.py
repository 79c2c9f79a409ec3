"""Looking after a workspace: the doctor, disk use and pruning."""
