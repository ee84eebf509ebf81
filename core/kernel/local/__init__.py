"""The recommended estimate of a curve: local lines and parabolas, chosen from the sample."""
