"""A figure as a PNG, SVG or PDF of an exact size, whatever the window's size or theme."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from practilab.app.plot.frame import paint_frame
from practilab.app.plot.layers import paint_layer
from practilab.app.plot.layout import Layout, fitted_view
from practilab.app.plot.style import Style
from practilab.app.system.language import language
from practilab.core.base.text import InputError, _
from practilab.core.framework.scene import Figure

MM_PER_INCH = 25.4
_MOST_PIXELS = 100_000_000


@dataclass(frozen=True)
class Sheet:
    """The size is in millimetres. At `scale` 1 the type is 9 points, as on the screen."""

    width: float = 170.0
    height: float = 105.0
    dpi: float = 300.0
    mono: bool = False
    scale: float = 1.0

    def __post_init__(self) -> None:
        if not (10 <= self.width <= 2000 and 10 <= self.height <= 2000):
            raise InputError(_("The width and the height must be from 10 to 2000 mm."))
        if not 1 <= self.dpi <= 2400:
            raise InputError(_("The resolution must be from 1 to 2400 dots per inch."))
        if not 0.4 <= self.scale <= 8:
            raise InputError(_("The type size must be from 4 to 72 points."))

    @property
    def pixels(self) -> QSize:
        return QSize(round(self.width / MM_PER_INCH * self.dpi), round(self.height / MM_PER_INCH * self.dpi))


SLIDE = Sheet(1920 / 144 * MM_PER_INCH, 1080 / 144 * MM_PER_INCH, 144, scale=2)


def paint_figure(painter: QPainter, device: QSizeF, figure: Figure, title: str, sheet: Sheet) -> None:
    size = QSizeF(sheet.width, sheet.height) * (96 / MM_PER_INCH / sheet.scale)
    painter.scale(device.width() / size.width(), device.height() / size.height())
    painter.fillRect(QRectF(0, 0, size.width(), size.height()), Qt.GlobalColor.white)
    paint_styled(painter, size, figure, Style(language(), mono=sheet.mono, vector=True), title)


def paint_styled(painter: QPainter, size: QSizeF, figure: Figure, style: Style, title: str = "") -> None:
    layout = Layout(figure, size, fitted_view(figure), style, title)
    paint_frame(painter, layout)
    for layer in figure.layers:
        paint_layer(painter, layer, layout)


def figure_image(figure: Figure, title: str, sheet: Sheet) -> QImage:
    pixels = sheet.pixels
    if pixels.isEmpty() or pixels.width() * pixels.height() > _MOST_PIXELS:
        raise InputError(_("A picture takes from 1 to 100 million pixels. Change its size or dpi."))
    # With an alpha channel Qt smooths text in grey, not in the colour fringes meant for one monitor.
    image = QImage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint_figure(painter, QSizeF(pixels), figure, title, sheet)
    image.convertTo(QImage.Format.Format_RGB32)
    image.setDotsPerMeterX(round(sheet.dpi / MM_PER_INCH * 1000))
    image.setDotsPerMeterY(round(sheet.dpi / MM_PER_INCH * 1000))
    return image


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def figure_bytes(figure: Figure, title: str, sheet: Sheet, file_format: str) -> bytes:
    if file_format == "png":
        return png_bytes(figure_image(figure, title, sheet))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if file_format == "svg":
        from PySide6.QtSvg import QSvgGenerator

        # Sizes are whole units there, so a unit is a hundredth of a millimetre. Version 1.1 can clip.
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        size = QSizeF(round(sheet.width * 100), round(sheet.height * 100))
        generator.setOutputDevice(buffer)
        generator.setResolution(2540)
        generator.setSize(size.toSize())
        generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
        generator.setTitle(title)
        generator.setDescription("Practilab")
        with QPainter(generator) as painter:
            paint_figure(painter, size, figure, title, sheet)
        # A reader without our typeface would otherwise get the viewer's default, which is a serif.
        return re.sub(rb'(\sfont-family="[^"]*)"', rb'\1, sans-serif"', bytes(buffer.data().data()))
    writer = QPdfWriter(buffer)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(sheet.width, sheet.height), QPageSize.Unit.Millimeter, "", exact))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    with QPainter(writer) as painter:
        paint_figure(painter, QSizeF(writer.width(), writer.height()), figure, title, sheet)
    return bytes(buffer.data().data())
