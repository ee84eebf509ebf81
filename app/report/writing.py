"""Writes a lab's report in the format that the file's name asks for."""

from pathlib import Path
from typing import Any

from practilab.app.files import write_file
from practilab.app.language import language
from practilab.core.document import Document, ReportItem
from practilab.core.lab import Lab
from practilab.core.report import compose
from practilab.core.text import InputError, _


def write_report(path: Path, document: Document, lab: Lab[Any], items: tuple[ReportItem, ...]) -> None:
    blocks = compose(document, lab, items, language())
    match path.suffix.lower():
        case ".docx":
            from practilab.app.report.docx_writer import docx_bytes

            write_file(path, docx_bytes(blocks))
        case ".pdf":
            from practilab.app.report.pdf_writer import pdf_bytes

            write_file(path, pdf_bytes(blocks))
        case _:
            raise InputError(_("A report's name must end in .docx or .pdf."))
