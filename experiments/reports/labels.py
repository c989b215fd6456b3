"""How methods, metrics and benchmarks are named and coloured. One that is not listed goes by its own name."""

NAMES = {
    "lejepa": "LeJEPA",
    "random": "Random rotation",
    "pca": "PCA",
    "varimax": "Varimax",
    "fastica": "FastICA",
    "dsreg_paper": "DSReg (paper)",
    "dsreg_auto": "DSReg auto (ours)",
    "dsreg_shuffled": "DSReg, x shuffled",
    "oracle": "Oracle (labels)",
    "exact_l1": "ℓ1, exact J",
    "exact_sqrt": "Square root, exact J",
    "exact_log": "Log, exact J",
    "exact_log_count": "Log count (ours), exact J",
    "exact_count": "Count, exact J",
    "exact_l1_count": "ℓ1 then count, exact J",
    "raw_x": "Raw x (no encoder)",
    "encoder_released": "Encoder, strength 0.08",
    "encoder_strong": "Encoder, strength 1",
    "theorem1": "Theorem 1's bound",
    "cut_oracle": "Oracle within the cut",
    "sparse_ica": "Column-support sparse ICA",
    "neighbourhood_shapes": "Neighbourhood shapes (no x)",
    "joint_refit": "Joint, then refit",
    "beta_vae": "β-VAE",
    "beta_tcvae": "β-TCVAE",
    "shapes3d_lejepa": "LeJEPA",
    "shapes3d_beta_vae": "β-VAE",
    "shapes3d_beta_tcvae": "β-TCVAE",
    "dsprites_lejepa": "LeJEPA",
    "dsprites_wide": "Wide (ours)",
    "dsprites_beta_vae": "β-VAE",
    "dsprites_beta_tcvae": "β-TCVAE",
    "beta": "β",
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
    "dsreg_shuffled": "#e69f00",
    "oracle": "#009e73",
    "exact_l1": "#332288",
    "exact_sqrt": "#88ccee",
    "exact_log": "#44aa99",
    "exact_log_count": "#ee8866",
    "exact_count": "#ddcc77",
    "exact_l1_count": "#aa4499",
    "raw_x": "#999933",
    "unrotated": "#c7c7c7",
    "cut_oracle": "#a6dba0",
    "beta_vae": "#8c564b",
    "beta_tcvae": "#9467bd",
}


def label(name: object) -> str:
    text = f"{name:g}" if isinstance(name, float) else str(name)
    return NAMES.get(text, text[:1].upper() + text[1:].replace("_", " "))


def lower_is_better(metric: str) -> bool:
    return any(word in metric for word in ("error", "cost", "loss", "objective", "seconds"))
