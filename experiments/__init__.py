"""The suite: world → encoder → rotation methods → probes → run record → table or figure."""
