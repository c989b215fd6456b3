report: dsreg.experiments.exhibits.trust.tables
sweeps:
  - {panel: random, benchmark: troubled, methods: "[dsreg_auto]", seed: range(300)}
  - {panel: unseen, benchmark: troubled, methods: "[dsreg_auto]", seed: "range(300,600)"}
  - panel: apart
    benchmark: troubled
    benchmark.family: banded,diverse,random_overlap,lamps,lanes
    benchmark.troubles: "[correlated],[idle],[outliers],[slow]"
    seed: range(3)
