"""What the regression and median labs share: a sample of pairs, its smoothing, and their pictures."""
