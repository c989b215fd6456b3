"""The library's warnings."""


class UnresolvedWarning(UserWarning):
    """The data do not separate some of the latents; `DSReg.unresolved_` lists them."""
