_target_: dsreg.experiments.encoders.orbit.Orbit
