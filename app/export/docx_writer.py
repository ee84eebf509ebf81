"""A report as a Word document, with real tables, equations, styles and page numbers."""

import io
from collections.abc import Iterable

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from practilab.app.export import page
from practilab.app.export.flowchart import Flowchart
from practilab.app.export.word_math import displayed, equation
from practilab.app.export.word_template import blank_document
from practilab.app.plot.export import figure_image, png_bytes
from practilab.app.system.language import tr
from practilab.app.system.window_thread import on_window_thread
from practilab.app.widgets.typeset import latex, prepare
from practilab.core.base.text import Text, printable
from practilab.core.course.report.blocks import Block, Captioned, Cover, Diagram, Heading, Note
from practilab.core.framework.scene import Figure, Math, Prose, Strong, Table


def _plain(text: object) -> str:
    return printable(tr(text))


def docx_bytes(blocks: Iterable[Block]) -> bytes:
    document = blank_document()
    after_cover = False
    for block in blocks:
        match block:
            case Cover():
                _cover(document, block)
                after_cover = True
            case Heading():
                document.add_heading(_plain(block.text), block.level).paragraph_format.page_break_before = after_cover
                after_cover = False
            case Prose():
                _prose(document, block)
            case Captioned(content=Table() as table):
                document.add_paragraph(_plain(block.caption), "Table Caption")
                _table(document, table, has_note=bool(block.note))
                _note(document, block.note)
            case Captioned(content=Figure() | Diagram() as picture):
                _picture(document, picture)
                document.add_paragraph(_plain(block.caption), "Caption").paragraph_format.keep_with_next = True
                _note(document, block.note)
            case Note():
                _note(document, block.text)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _note(document: Document, text: Text) -> None:
    """An empty one still sets the exhibit off from what follows."""
    document.add_paragraph(_plain(text), "Note" if text else "Gap")


def _cover(document: Document, cover: Cover) -> None:
    for lines, style, gap in (
        (cover.top, "Cover", 0),
        (cover.title, "Cover Title", page.ABOVE_TITLE),
        (cover.middle, "Cover", 0),
        (cover.people, "Cover People", page.ABOVE_PEOPLE),
    ):
        for place, line in enumerate(lines):
            document.add_paragraph(_plain(line), style).paragraph_format.space_before = Mm(0 if place else gap)
    # In the footer it stays at the bottom, however many lines are above it.
    bottom = document.sections[0].first_page_footer.paragraphs[0]
    bottom.text, bottom.style = _plain(cover.bottom), "Cover"
    bottom.paragraph_format.space_after = Mm(page.BOTTOM / 2)


def _prose(document: Document, prose: Prose) -> None:
    prepare(prose)  # Refuses a formula that is not valid LaTeX.
    for pieces in prose.paragraphs:
        alone = pieces[0] if len(pieces) == 1 else None
        if isinstance(alone, Math):
            document.add_paragraph(style="Formula")._p.append(displayed(latex(alone)))
            continue
        paragraph = document.add_paragraph(style="Body Text")
        paragraph.paragraph_format.keep_with_next = page.leads_on(pieces)
        for piece in pieces:
            if isinstance(piece, Math):
                paragraph._p.append(equation(latex(piece)))
            elif isinstance(piece, Strong):
                paragraph.add_run(_plain(piece.text)).bold = True
            else:
                paragraph.add_run(_plain(piece))


def _picture(document: Document, picture: Figure | Diagram) -> None:
    image = (
        figure_image(picture, "", page.sheet_for(picture))
        if isinstance(picture, Figure)
        else on_window_thread(lambda: Flowchart(picture).image())
    )
    document.add_paragraph(style="Figure").add_run().add_picture(io.BytesIO(png_bytes(image)), Mm(page.TEXT_WIDTH))


def _table(document: Document, table: Table, *, has_note: bool) -> None:
    texts = page.table_texts(table)
    size, widths = page.table_layout(texts)
    grid = document.add_table(0, len(widths), "Table Grid")
    grid.autofit, grid.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    margins = OxmlElement("w:tblCellMar")
    for side in ("w:left", "w:right"):
        margins.append(OxmlElement(side, {qn("w:w"): str(Mm(page.CELL_MARGIN).twips), qn("w:type"): "dxa"}))
    grid._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Mm(width)
    aligns = [Align.LEFT if page.is_wordy(texts, place) else None for place in range(len(widths))]
    style = document.styles["Table Text"].style_id
    for index, line in enumerate(texts):
        row = grid.add_row()
        row._tr.get_or_add_trPr().extend(map(OxmlElement, ["w:cantSplit"] + ["w:tblHeader"] * (index == 0)))
        is_kept = page.stays_with_next(index, len(table.rows)) or (has_note and index == len(table.rows))
        for cell, text, align in zip(row.cells, line, aligns, strict=True):
            cell.vertical_alignment, paragraph = WD_CELL_VERTICAL_ALIGNMENT.CENTER, cell.paragraphs[0]
            paragraph._p.style = style  # Looking it up by name for each cell is slow.
            paragraph.paragraph_format.alignment = align if index else None
            paragraph.paragraph_format.keep_with_next = is_kept
            run = paragraph.add_run(_plain(text) or "\xa0")  # An empty cell would keep the style's type size.
            run.font.size, run.bold = Pt(size), index == 0 or index - 1 in table.strong_rows
