"""Methods: each picks a linear map of the embedding."""
