# Keywords of DSReg, for the paper's method. method="auto" takes only whiten, pool and n_components from here.
whiten: true # also says whether the embedding is whitened for all methods
pool: 16
n_components: auto # found from the data, and then given to all methods; null keeps every direction
n_neighbors: null # max(32, 1.5 d)
n_anchors: 512
ridge: 1.0e-3
solver: lbfgs
evaluation: auto
