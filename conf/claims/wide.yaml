# `paper` holds our own targets: the paper has no such experiment.
- claim: From a recording, auto recovers the object scenes from a 192-wide LeJEPA
  where: {benchmark: object_scenes, method: auto_recording, metric: mcc}
  paper: 0.975
  rule: value
- claim: From a recording, auto recovers 3DShapes from a 192-wide LeJEPA
  where: {benchmark: shapes3d, encoder: wide_lejepa, method: auto_recording, metric: mcc}
  paper: 0.93
  rule: value
- claim: From rows alone, auto recovers both
  where: {encoder: wide_lejepa, method: auto_rows, metric: mcc, benchmark: [object_scenes, shapes3d]}
  paper: [0.97, 0.90]
  rule: value
- claim: With actions, auto recovers TwoRoom from a 192-wide LeJEPA and from ResNet-18
  where: {benchmark: tworoom, method: auto_recording, metric: mcc, encoder: [wide_lejepa, resnet18]}
  paper: [0.98, 0.96]
  rule: value
- claim: From a recording, auto recovers most of what DINOv2 holds of 3DShapes
  where: {encoder: dinov2, method: auto_recording, metric: mcc}
  paper: 0.70
  rule: value
- claim: From a recording, auto's count is exact on LeJEPA and ResNet-18
  where: {encoder: [wide_lejepa, resnet18], method: auto_recording, metric: count_error}
  <<: &never {paper: 0, rule: value, better: lower}
- claim: From rows alone, auto's count is exact on the object scenes and 3DShapes with LeJEPA
  where: {benchmark: [object_scenes, shapes3d], encoder: wide_lejepa, method: auto_rows, metric: count_error}
  <<: *never
- claim: No resolved latent of a wide embedding correlates below 0.8 with every factor
  where: {method: [auto_recording, auto_rows], metric: n_falsely_resolved}
  <<: *never
- claim: On wide embeddings auto is no worse than PCA + FastICA, even from rows alone
  where: {method: [auto_recording, auto_rows], metric: mcc}
  rule: value
  against: {method: fastica}
