"""Writes a lab's report in the format that the file's name asks for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from practilab.app.system.language import language
from practilab.core.base.text import InputError, _
from practilab.core.course.report.composing import compose
from practilab.core.course.report.parts import Part
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.storage.writing import check_target, write_file


def write_report(path: Path, document: Document, lab: Lab[Any], parts: Sequence[Part]) -> None:
    check_target(path)
    blocks = compose(document, lab, parts, language())
    match path.suffix.lower():
        case ".docx":
            from practilab.app.export.docx_writer import docx_bytes

            write_file(path, docx_bytes(blocks))
        case ".pdf":
            from practilab.app.export.pdf_writer import pdf_bytes

            write_file(path, pdf_bytes(blocks))
        case _:
            raise InputError(_("A report's name must end in .docx or .pdf."))
