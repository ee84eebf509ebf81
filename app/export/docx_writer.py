"""A report as a Word document, with real tables, styles and page numbers."""

import io
import re
from collections.abc import Iterable

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from practilab.app.export import page
from practilab.app.export.word_math import equation
from practilab.app.plot.export import figure_bytes
from practilab.app.system.language import language, tr
from practilab.app.widgets.typeset import latex, prepare
from practilab.core.base.text import Text
from practilab.core.course.report.blocks import Block, Captioned, Cover, Heading, Note
from practilab.core.framework.scene import Figure, Math, Prose, Strong, Table

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ud800-\udfff]")


def _plain(text: object) -> str:
    return _NOT_IN_XML.sub(" ", tr(text))


def docx_bytes(blocks: Iterable[Block]) -> bytes:
    document = _blank_document()
    after_cover = False
    for block in blocks:
        match block:
            case Cover():
                _cover(document, block)
            case Heading():
                document.add_heading(_plain(block.text)).paragraph_format.page_break_before = after_cover
            case Prose():
                _prose(document, block)
            case Captioned(content=Figure() as figure):
                picture = _paragraph(document, "", Align.CENTER, keep=True)
                picture.add_run().add_picture(
                    io.BytesIO(figure_bytes(figure, "", page.FIGURE, "png")), Mm(page.TEXT_WIDTH)
                )
                _paragraph(document, block.caption, Align.CENTER, "Caption", keep=bool(block.note))
                _note(document, block.note)
            case Captioned(content=Table() as table):
                _paragraph(document, block.caption, Align.LEFT, "Caption", keep=True)
                _table(document, table)
                _note(document, block.note)
            case Note():
                _note(document, block.text)
        after_cover = isinstance(block, Cover)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank_document() -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    section = document.sections[0]
    section.page_width, section.page_height = Mm(page.WIDTH), Mm(page.HEIGHT)
    section.left_margin, section.right_margin = Mm(page.LEFT), Mm(page.RIGHT)
    section.top_margin, section.bottom_margin = Mm(page.TOP), Mm(page.BOTTOM)
    section.footer_distance = Mm(page.BOTTOM / 2)
    for name in ("Normal", "Heading 1", "Caption"):
        style = document.styles[name]
        style.element.get_or_add_rPr().clear()  # The template's theme fonts would override ours.
        style.font.name, style.font.size, style.font.bold = page.FONT, Pt(page.TYPE_SIZE), name == "Heading 1"
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.element.rPr.append(OxmlElement("w:lang", {qn("w:val"): language()}))
        style.paragraph_format.space_after = Pt(6)
    section.different_first_page_header_footer = True
    footer = section.footer.paragraphs[0]
    footer.alignment = Align.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return document


def _paragraph(
    document: Document, text: object, align: Align, style: str = "Normal", *, keep: bool = False
) -> Paragraph:
    paragraph = document.add_paragraph(_plain(text), style)
    paragraph.alignment = align
    paragraph.paragraph_format.keep_with_next = keep
    return paragraph


def _note(document: Document, text: Text) -> None:
    """An empty one still sets the exhibit off from what follows."""
    paragraph = _paragraph(document, text or "\xa0", Align.LEFT)
    paragraph.runs[0].font.size = Pt(page.NOTE_SIZE)
    paragraph.paragraph_format.keep_together = True
    paragraph.paragraph_format.space_before, paragraph.paragraph_format.space_after = Pt(2), Pt(14 if text else 0)


def _cover(document: Document, cover: Cover) -> None:
    for lines, align, gap in (
        (cover.top, Align.CENTER, 0),
        (cover.middle, Align.CENTER, 75),
        (cover.people, Align.RIGHT, 60),
    ):
        paragraphs = [_paragraph(document, line, align) for line in lines]
        paragraphs[0].paragraph_format.space_before = Mm(gap)
        for run in (run for paragraph in paragraphs for run in paragraph.runs):
            run.bold = lines is cover.middle


def _prose(document: Document, prose: Prose) -> None:
    prepare(prose)  # Refuses a formula that is not valid LaTeX.
    for pieces in prose.paragraphs or ((),):
        alone = pieces[0] if len(pieces) == 1 else None
        paragraph = _paragraph(
            document, "", Align.CENTER if isinstance(alone, Math) else Align.LEFT, keep=isinstance(alone, Strong)
        )
        for piece in pieces:
            if isinstance(piece, Math):
                paragraph._p.append(equation(latex(piece)))
            else:
                paragraph.add_run(_plain(piece.text if isinstance(piece, Strong) else piece)).bold = isinstance(
                    piece, Strong
                )


def _table(document: Document, table: Table) -> None:
    texts = page.table_texts(table)
    size, widths = page.table_layout(texts)
    grid = document.add_table(0, len(widths), "Table Grid")
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Mm(width)
    for index, line in enumerate(texts):
        row = grid.add_row()
        if index == 0:
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for place, (cell, text) in enumerate(zip(row.cells, line, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = Align.CENTER if place else Align.LEFT
            look = paragraph.paragraph_format
            look.space_after, look.left_indent, look.right_indent = Pt(0), Mm(-1 if place else 0), Mm(-1)
            look.keep_with_next = index < 15 or index == len(texts) - 1
            run = paragraph.add_run(_plain(text) or "\xa0")  # An empty cell would take the height of 14-point type.
            run.font.size, run.bold = Pt(size), index == 0 or index - 1 in table.strong_rows
