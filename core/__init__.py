"""The mathematics and the labs. Nothing here imports Qt."""
