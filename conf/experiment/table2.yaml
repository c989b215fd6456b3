report: dsreg.experiments.exhibits.shapes3d.table2
sweeps:
  - benchmark: shapes3d
    methods: "[lejepa,joint,joint_refit,dsreg_paper,dsreg_auto,dsreg_shuffled,fastica,oracle]"
    probes: "[recovery,flags]"
    seed: range(15)
