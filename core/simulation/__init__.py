"""Laws of distribution, simulated objects, and their true values."""
