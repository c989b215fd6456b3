compositional:
  _target_: dsreg.experiments.probes.editing.CompositionalEditing
