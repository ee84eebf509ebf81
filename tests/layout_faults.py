"""Finds widgets that are cut off or that overlap."""

from itertools import combinations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSplitterHandle,
    QTabBar,
    QWidget,
)

from practilab.app.widgets.banner import Banner
from practilab.app.widgets.basic import Caption


def _is_cut(widget):
    metrics, width = widget.fontMetrics(), widget.width()
    match widget:
        case Caption():
            needed = metrics.boundingRect(widget.rect(), Qt.TextFlag.TextWordWrap, widget.text())
            is_too_long = needed.height() > widget.height() or needed.width() > width
            return bool(widget.text()) and is_too_long and not widget.toolTip()
        case QLabel() if widget.wordWrap():
            longest = max(
                (metrics.horizontalAdvance(word) for word in widget.text().replace("-", " ").split()), default=0
            )
            return longest > width + 1 or widget.heightForWidth(width) > widget.height() + 1
        case QLabel():
            return widget.sizeHint().width() > width + 1 and not widget.pixmap()
        case QComboBox():
            return metrics.horizontalAdvance(widget.currentText()) > width - 28
        case QAbstractButton():
            needed = metrics.horizontalAdvance(widget.text()) + widget.iconSize().width() * (not widget.icon().isNull())
            return needed + 2 > width or metrics.height() > widget.height() + 2
        case QLineEdit():
            return metrics.height() > widget.height()
        case QTabBar():
            return widget.sizeHint().width() > width
        case QScrollArea():
            return widget.widget().width() > widget.viewport().width()
    return False


def _name(widget):
    text = widget.text() if hasattr(widget, "text") else getattr(widget, "currentText", widget.objectName)()
    return f"{type(widget).__name__} “{text}”"


def layout_faults(parent):
    """Sentences on everything inside a window or a dialog."""
    if isinstance(parent, QAbstractScrollArea):
        return layout_faults(parent.widget()) if isinstance(parent, QScrollArea) else []
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    children = [each for each in children if each.isVisible() and not each.isWindow() and each.height()]
    faults = [fault for child in children for fault in layout_faults(child)]
    faults += [f"{_name(child)} is cut" for child in children if _is_cut(child)]
    # A banner floats over the page, a veil lies over a card, and a thin handle is widened for the mouse.
    laid = [each for each in children if not isinstance(each, Banner | QSplitterHandle | QHeaderView)]
    laid = [each for each in laid if not each.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)]
    faults += [
        f"{_name(each)} sticks out of {_name(parent)}" for each in laid if not parent.rect().contains(each.geometry())
    ]
    return faults + [
        f"{_name(a)} overlaps {_name(b)}" for a, b in combinations(laid, 2) if a.geometry().intersects(b.geometry())
    ]
