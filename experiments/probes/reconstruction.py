"""Evidence that a VAE trained: its reconstructions of held-out frames."""

from torch import Tensor

from dsreg.experiments.encoders.vae import VAE
from dsreg.experiments.needs import Need
from dsreg.experiments.probes.factors import strip
from dsreg.experiments.stages import Metrics, Probe, Scene


class Reconstruction(Probe):
    """`pixel_r2` is the share of the pixels' variance that the reconstructions explain; `beta` goes with it."""

    needs = (Need("a VAE's decoder", lambda run: isinstance(run.encoder, VAE)),)

    def __init__(self, scene: Scene, n_scored: int = 256, n_shown: int = 12) -> None:
        super().__init__(scene)
        assert isinstance(scene.encoder, VAE)
        self.vae, self.n_shown = scene.encoder, n_shown
        self.frames = scene.test.x[:n_scored]
        self.decoded = self.vae.reconstruct(self.frames)

    def references(self) -> dict[str, Metrics]:
        frames = self.frames.float()
        unexplained = (self.decoded - frames).square().mean() / frames.var(0, correction=0).mean()
        return {"encoder": {"pixel_r2": 1 - unexplained.item(), "beta": float(self.vae.beta)}}

    def pictures(self) -> dict[str, Tensor]:
        name = "beta_vae" if self.vae.penalty == "kl" else "beta_tcvae"
        return {"frames": strip(self.frames[: self.n_shown]), name: strip(self.decoded[: self.n_shown])}
