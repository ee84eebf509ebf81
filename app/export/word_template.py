"""An empty Word document with a report's page and styles, so that a student restyles it in one place."""

from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from docx.text.parfmt import ParagraphFormat

from practilab.app.export import page
from practilab.app.export.paper_text import FONT
from practilab.app.system.language import language

_WORD = "http://schemas.microsoft.com/office/word"


def blank_document() -> Document:
    document = docx.Document()
    _bring_up_to_date(document)
    _set_styles(document)
    section = document.sections[0]
    section.page_width, section.page_height = Mm(page.WIDTH), Mm(page.HEIGHT)
    section.left_margin, section.right_margin = Mm(page.LEFT), Mm(page.RIGHT)
    section.top_margin, section.bottom_margin = Mm(page.TOP), Mm(page.BOTTOM)
    section.footer_distance = Mm(page.BOTTOM / 2)
    section.different_first_page_header_footer = True
    section.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return document


def _bring_up_to_date(document: Document) -> None:
    """The library's template was saved in 2013, by a Word whose files now open in compatibility mode."""
    about, package = document.core_properties, document.part.package
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    for name, link in list(package.rels.items()):
        if link.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES):
            del package.rels[name]
    compatibility = document.settings.element.find(qn("w:compat"))
    compatibility.clear()
    mode = {qn("w:name"): "compatibilityMode", qn("w:uri"): _WORD, qn("w:val"): "15"}
    compatibility.append(OxmlElement("w:compatSetting", mode))


def _set_styles(document: Document) -> None:
    def style(
        name: str, size: float, align: Align, before: float = 0, after: float = 0, *, bold: bool = False
    ) -> ParagraphFormat:
        styles = document.styles
        made = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        made.element.get_or_add_rPr().clear()  # The template's theme fonts and colours would override ours.
        made.font.name, made.font.size, made.font.bold = FONT, Pt(size), bold
        made.element.rPr.append(OxmlElement("w:lang", {qn("w:val"): {"ru": "ru-RU"}.get(language(), "en-GB")}))
        look: ParagraphFormat = made.paragraph_format
        look.alignment, look.space_before, look.space_after = align, Mm(before), Mm(after)
        look.line_spacing, look.widow_control = 1, True
        return look

    gap = page.GAP
    style("Normal", page.TYPE_SIZE, Align.LEFT)
    body = style("Body Text", page.TYPE_SIZE, Align.JUSTIFY)
    body.first_line_indent, body.line_spacing = Mm(page.INDENT), page.LINE_SPACING
    for name in ("Heading 1", "Heading 2"):
        style(name, page.TYPE_SIZE, Align.LEFT, 2 * gap, 2 * gap, bold=True).first_line_indent = Mm(page.INDENT)
    style("Cover", page.TYPE_SIZE, Align.CENTER, after=gap)
    style("Cover Title", page.TITLE_SIZE, Align.CENTER, after=gap, bold=True)
    style("Cover People", page.TYPE_SIZE, Align.LEFT, after=gap).left_indent = Mm(page.PEOPLE_LEFT)
    style("Formula", page.TYPE_SIZE, Align.CENTER, after=gap)
    style("Figure", page.TYPE_SIZE, Align.CENTER, after=gap).keep_with_next = True
    style("Caption", page.TYPE_SIZE, Align.CENTER).keep_together = True
    style("Table Caption", page.TYPE_SIZE, Align.LEFT, after=gap).keep_with_next = True
    style("Table Text", 12, Align.CENTER, page.CELL_MARGIN / 2, page.CELL_MARGIN / 2)
    style("Note", page.NOTE_SIZE, Align.JUSTIFY, gap / 2, 2 * gap).keep_together = True
    style("Gap", 2, Align.LEFT, after=2 * gap)
    style("Footer", 12, Align.CENTER)
