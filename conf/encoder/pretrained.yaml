_target_: dsreg.experiments.encoders.frozen.Pretrained
name: facebook/dinov2-small # a model on the Hugging Face hub, a folder that holds one, or "pixels"
size: null # resizes whole frames to this; null is the model's own preprocessing
bf16: false
device: ${device}
cache:
  _target_: dsreg.experiments.run.cache.cached
  _partial_: true
  after: # nothing: the key holds the frames themselves
    _target_: dsreg.experiments.run.trace.Trace
