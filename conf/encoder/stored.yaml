# The embedding h that came with the data.
_target_: dsreg.experiments.encoders.frozen.Stored
