"""How methods, metrics and benchmarks are named and coloured. One that is not listed goes by its own name."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager

PAIR = ["lejepa", "dsreg_paper"]  # the paper's own comparison
CONTROLS = ["fastica", "dsreg_shuffled", "dsreg_paper", "dsreg_auto", "oracle"]
USES_LABELS = {"oracle", "cut_oracle", "ceiling"}  # ceilings, which are never marked as the best

NAMES = {
    "lejepa": "LeJEPA",
    "random": "Random rotation",
    "pca": "PCA",
    "varimax": "Varimax",
    "fastica": "FastICA",
    "dsreg_paper": "DSReg",
    "dsreg_auto": "Auto (ours)",
    "dsreg_successors": "Auto with successors (ours)",
    "dsreg_shuffled": "DSReg, x shuffled",
    "oracle": "Oracle (labels)",
    "exact_l1": "DSReg, exact J",
    "exact_sqrt": "Square root, exact J",
    "exact_log": "Log, exact J",
    "exact_log_count": "Log count (ours), exact J",
    "exact_count": "Count, exact J",
    "exact_l1_count": "ℓ1 then count, exact J",
    "raw_x": "Raw x",
    "encoder_released": "Encoder, strength 0.08",
    "encoder_strong": "Encoder, strength 1",
    "theorem1": "Theorem 1's bound",
    "cut_oracle": "Oracle within the cut",
    "auto_recording": "Auto, recording (ours)",
    "auto_rows": "Auto, rows alone (ours)",
    "before_rotation": "Recording, no rotation",
    "slow_ica": "Slow features + FastICA",
    "ceiling": "Linear ceiling (labels)",
    "wide_lejepa": "LeJEPA",
    "resnet18": "ResNet-18",
    "dinov2": "DINOv2",
    "sparse_ica": "Column-support sparse ICA",
    "neighbourhood_shapes": "Neighbourhood shapes (no x)",
    "ima": "IMA contrast",
    "frobenius_sketch": "Frobenius sketch",
    "projected": "DSReg, x projected",
    "subsampled": "DSReg, x subsampled",
    "joint_refit": "Joint, then refit",
    "beta_vae": "β-VAE",
    "beta_tcvae": "β-TCVAE",
    "shapes3d_lejepa": "LeJEPA",
    "shapes3d_beta_vae": "β-VAE",
    "shapes3d_beta_tcvae": "β-TCVAE",
    "dsprites_lejepa": "LeJEPA",
    "dsprites_wide": "dSprites, wide (ours)",
    "dsprites_beta_vae": "β-VAE",
    "dsprites_beta_tcvae": "β-TCVAE",
    "beta": "β",
    "gamma": "γ",
    "vae_tuning": "VAE tuning",
    "dci": "DCI",
    "mig": "MIG",
    "sap": "SAP",
    "pair_cca": "Pair CCA",
    "l1_objective": "ℓ1 objective",
    "mcc": "MCC",
    "dense_r2": "Dense R²",
    "few_shot_r2": "Few-shot R²",
    "rollout_r2": "Rollout R²",
    "surprise_auroc": "Surprise AUROC",
    "tworoom": "TwoRoom",
    "pusht": "PushT",
    "fetchslide": "FetchSlide",
    "shapes3d": "3DShapes",
    "dsprites": "dSprites",
    "n_latents": "Latents",
    "n_anchors": "Anchors",
    "samples_fit": "Samples",
    "neighbours_per_latent": "k / d",
    "step_ms": "Step (ms)",
    "peak_gb": "Peak (GB)",
}

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = {
    "lejepa": "#7f7f7f",
    "random": "#c7c7c7",
    "pca": "#56b4e9",
    "varimax": "#f0e442",
    "fastica": "#cc79a7",
    "dsreg_paper": "#0072b2",
    "dsreg_auto": "#d55e00",
    "dsreg_successors": "#882255",
    "dsreg_shuffled": "#e69f00",
    "oracle": "#009e73",
    "exact_l1": "#44aa99",
    "exact_sqrt": "#88ccee",
    "exact_log": "#332288",
    "exact_log_count": "#ee8866",
    "exact_count": "#ddcc77",
    "exact_l1_count": "#aa4499",
    "raw_x": "#999933",
    "materialised": "#0072b2",
    "factored": "#56b4e9",
    "sampled": "#aa4499",
    "unrotated": "#c7c7c7",
    "cut_oracle": "#a6dba0",
    "diverse": "#0072b2",
    "minimal": "#d55e00",
    "encoder_released": "#8c564b",
    "encoder_strong": "#9467bd",
    "theorem1": "#1a1a1a",
    "beta_vae": "#8c564b",
    "beta_tcvae": "#9467bd",
}


@contextmanager
def amended(table: dict[str, str], entries: Mapping[str, str]) -> Generator[None]:
    """Within the block, these entries of `NAMES` or `COLOURS` go before ours."""
    ours = dict(table)
    table.update({str(name): str(value) for name, value in entries.items()})
    try:
        yield
    finally:
        table.clear()
        table.update(ours)


def label(name: object) -> str:
    text = f"{name:g}" if isinstance(name, float) else str(name)
    return NAMES.get(text, text[:1].upper() + text[1:].replace("_", " "))


def lower_is_better(metric: str) -> bool:
    return any(word in metric for word in ("error", "cost", "loss", "objective", "seconds")) or metric.endswith(
        ("_ms", "_gb")
    )
