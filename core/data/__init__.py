"""Users' tables and the examples, from a file to the numbers that a lab takes."""
