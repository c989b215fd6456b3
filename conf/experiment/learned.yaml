report: dsreg.experiments.exhibits.from_pixels.learned
sweeps:
  - benchmark: tworoom
    encoder.recipe.steps: 200 # it has converged by then
    <<: &shared
      encoder: conv
      dsreg.whiten: true
      methods: "[unrotated,random,pca,varimax,fastica,dsreg_shuffled,dsreg_paper,dsreg_auto,oracle]"
      probes: "[recovery,correlations,editing]"
      seed: range(5)
  - {<<: *shared, benchmark: pusht}
  - {<<: *shared, benchmark: fetchslide, samples.fit: 16000}
