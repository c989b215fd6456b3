"""One run: the runner, its cache, its record and its wandb run."""
