"""The library's warnings."""


class UnresolvedWarning(UserWarning):
    """The data do not separate some of the latents; `DSReg.unresolved_` lists them."""


class PoolingWarning(UserWarning):
    """An x with three axes was taken for grey images, and may have been windows of readings."""
