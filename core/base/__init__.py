"""What every other package needs: array checks, text and errors, caching, cancelling and processes."""
