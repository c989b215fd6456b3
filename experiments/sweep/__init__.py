"""Many runs: the Hydra application, plans and launching."""
