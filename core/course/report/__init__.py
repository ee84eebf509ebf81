"""A lab's report: what goes into it, and its text as plain blocks that the DOCX and PDF writers lay out."""
