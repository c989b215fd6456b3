"""The numbers that decide which directions of h are kept. docs/wide-embeddings.md says how each was chosen."""

HORIZON = 8  # steps. A curve of a factor forgets its past sooner than the factor, which shows best over several
SHRINKAGE = 0.3  # times directions over rows: the noise, in steps of h, that a smooth direction must withstand
NEGLIGIBLE = 0.01  # a share of variance that counts as none
REDUNDANT = 0.2  # h is wide if curves of the picks explain this share of what a linear map of them leaves
CLEAR_GAP = 3.0  # one share of variance stands clear of another that is this many times smaller
