"""`dsreg-run`: the Hydra application."""

import hydra
from omegaconf import DictConfig

from dsreg.experiments.sweep.jobs import job

CONFIG_MODULE = "dsreg.conf"


@hydra.main(config_path=f"pkg://{CONFIG_MODULE}", config_name="config", execution_whitelist="dsreg.*")
def main(composed: DictConfig) -> None:
    job(composed)


if __name__ == "__main__":
    main()
