"""From a request to a trained run: its settings, first model, schedule and checkpoints."""
