"""The report: its dialog, and the writers of DOCX and PDF."""
