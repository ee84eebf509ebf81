"""Setting an assignment, and marking what a class hands in."""
