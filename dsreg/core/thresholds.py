"""The thresholds that decide what method="auto" answers. The other named constants of the library only set a budget.

They were chosen on seeds from 1000. Halving or doubling any of them changes the answer on some world.
"""

# Rows
FAR = 5.0  # an outlier is this many times as far out as all but FEW of the rows; a factor that is on in 0.3% is not
FEW = 0.02  # the share of rows that can be outliers, and the least that makes a crowd
CROWD_GAP = 3.0  # a crowd of idle rows is this many times tighter than the rows around it

# Jacobians
ROWS_PER_TERM = 6  # with fewer, a polynomial of lower degree has less noise
MAX_MISSED = 0.15  # the share of x that a smooth model may miss, before local regressions replace it
DEPENDENCE_WEIGHT = 0.5  # of the entropy beside ℓ1: enough to settle what ℓ1 leaves flat
BANDWIDTH = 0.15  # of the densities behind that entropy, in standard deviations
STANDARD_ERRORS = 5.0  # for a difference to count

# Evidence
SILENT = 0.01  # an effect is as good as none below this share of another, in mean square: an angle of 6°
SURE = 10.0  # an effect is certain at this many times its noise, in mean square
MIN_STABILITY = 0.97  # the correlation between versions of a latent from different rows
MIN_READOUT = 0.9  # the correlation of a latent with what its footprint shows of it
AS_SPARSE = 0.05  # other axes are as good an answer if they leave at most this share more effects
MAX_REDUNDANT = 0.5  # the share of a latent that curves of the others may explain; walls and contacts give about 0.2

# The factors' subspace; docs/wide-embeddings.md says how each was chosen
HORIZON = 8  # steps. A curve of a factor forgets its past sooner than the factor, which shows best over several
SHRINKAGE = 0.3  # times directions over rows: the noise, in steps of h, that a smooth direction must withstand
NEGLIGIBLE = 0.01  # a share of variance that counts as none
REDUNDANT = 0.2  # h is wide if curves of the picks explain this share of what a linear map of them leaves
CLEAR_GAP = 3.0  # one share of variance stands clear of another that is this many times smaller
