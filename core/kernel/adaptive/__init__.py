"""The recommended estimate of a density: an average of the refinements that predict the sample best."""
