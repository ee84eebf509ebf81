"""The Russian catalogue is complete, and the program speaks it without changing its results."""

import dataclasses
import json
import re
import runpy
import string
import zipfile
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QDialogButtonBox, QMessageBox, QTabBar, QWidget

from practilab.app.cli import main
from practilab.app.widgets import file_dialogs
from practilab.core.base.text import Joined, Message, show
from practilab.core.data.examples import EXAMPLES
from practilab.core.data.tables.reader import read_table
from practilab.core.data.taking import take
from practilab.core.framework import edits
from practilab.core.framework.scene import Math
from practilab.core.labs import LABS
from practilab.resources import FOLDER

TOOL = runpy.run_path(str(Path(__file__).parent.parent / ".ci/translations.py"))
REMEDY = "Run .ci/translations.py, translate what it lists, and run it again."
# Functions, keys, formats and names that a Russian textbook also prints in Latin letters.
LATIN = {"max", "min", "sin", "cos", "exp", "ctrl", "shift", "esc", "page", "down", "csv", "png", "pdf", "docx"}
LATIN |= {"alt", "practilab", "english"}


@pytest.fixture(scope="module")
def catalogue():
    return TOOL["read"]()


def messages(catalogue):
    return [message for message in catalogue if message.id]


def placeholders(text):
    named = {(name, digits) for _text, name, digits, _how in string.Formatter().parse(text) if name is not None}
    return named, sorted(re.findall(r"%(?:\(\w+\))?[sr]", text))


def test_the_catalogue_holds_exactly_the_marked_strings(catalogue):
    assert {message.id for message in messages(catalogue)} == TOOL["marked"](), REMEDY
    assert not catalogue.obsolete, REMEDY


def test_every_string_is_translated(catalogue):
    assert [message.id for message in messages(catalogue) if message.fuzzy or not message.string] == [], REMEDY


def test_translations_keep_placeholders_and_the_spaces_that_join_sentences(catalogue):
    for message in messages(catalogue):
        assert placeholders(message.string) == placeholders(message.id), message.id
        assert message.string[-1:].isspace() == message.id[-1].isspace(), message.id


def test_the_compiled_catalogue_is_fresh(catalogue):
    ids = {message.id for message in messages(catalogue)}
    assert TOOL["MO"].read_bytes() == TOOL["compiled"](TOOL["updated"](catalogue, ids)), REMEDY


def widget_texts(window):
    yield from (action.text() for action in (*window.menuBar().actions(), *window.actions()))
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        yield from (widget.toolTip(), widget.accessibleName())
        if hasattr(widget, "toPlainText"):
            yield widget.toPlainText()
        elif hasattr(widget, "text"):
            yield widget.text()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QAbstractItemView):
            model = widget.model()
            yield from (str(model.headerData(j, Qt.Orientation.Horizontal) or "") for j in range(model.columnCount()))


def scene_texts(part):
    """Everything in a figure, table or passage that is put into words."""
    if isinstance(part, str | Message | Joined):
        yield show(part, "ru")
    elif isinstance(part, tuple | list):
        for item in part:
            yield from scene_texts(item)
    elif dataclasses.is_dataclass(part) and not isinstance(part, Math):
        unseen = {"id", "role", "marker", "drag", "click", "double_click", "edit", "all_layers"}
        for field in dataclasses.fields(part):
            if field.name not in unseen:
                yield from scene_texts(getattr(part, field.name))


def without_markup(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText() if "</" in text else text


def english_in(texts):
    return {word for text in texts for word in re.findall("[A-Za-z]{3,}", text) if word.lower() not in LATIN}


@pytest.mark.parametrize("lab", LABS)
def test_no_page_shows_english_or_a_decimal_point(student, lab):
    student.command("language-ru")
    student.open(lab)
    for page in student.tab.lab.pages:
        student.open(lab, page.id)
        contents = [card.visible_content() for card in student.tab.board.cards.values() if card.isVisible()]
        texts = [*map(without_markup, widget_texts(student.window)), *scene_texts(contents)]
        assert any(contents), page.id
        assert english_in(texts) == set(), page.id
        # The practicum's figure 6.1 is a name, not a number.
        assert [text for text in texts if re.search(r"\d\.\d", text.replace("6.1", ""))] == [], page.id


def test_qt_s_own_buttons_follow_the_language(student):
    for code, word in (("ru", "Отмена"), ("en", "Cancel")):
        student.command(f"language-{code}")
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, parent=student.window)
        assert box.buttons()[0].text().replace("&", "") == word


def test_the_button_that_loses_the_work_says_so(student):
    student.command("language-ru")
    student.open("density")
    student.set(n=60)
    texts = []

    def decline():
        box = student.window.findChild(QMessageBox)
        texts.append(box.button(QMessageBox.StandardButton.Discard).text())
        box.button(QMessageBox.StandardButton.Discard).click()

    QTimer.singleShot(300, decline)
    assert student.window.work_file.may_discard()
    assert texts == ["Не сохранять"]


def texts_of(lab, data):
    return set(scene_texts(list(lab.whole_scene(edits.with_table(lab, lab.initial_state(), data)).exhibits.values())))


@pytest.mark.parametrize(
    ("lab", "example", "labels"),
    [
        ("density", "eruptions", {"Длительность извержения, мин"}),
        ("density", "waiting", {"Время ожидания, мин"}),
        ("regression", "mcycle", {"Время, мс", "Ускорение, g"}),
        ("median", "engel", {"Доход, франки", "Расходы на еду, франки"}),
        ("doe", "chemreact", {"Время, мин", "Температура", "Выход, %", "Время·Температура", "Время²"}),
    ],
)
def test_an_example_s_columns_are_translated_but_a_user_s_namesakes_are_not(lab, example, labels):
    data = EXAMPLES[example].load()
    names, texts = {*data.x_names, data.y_name} - {""}, texts_of(LABS[lab], data)
    assert labels <= texts
    assert not names & english_in(texts)
    own = take(read_table(FOLDER / "data" / EXAMPLES[example].file), data.selection)
    assert names <= texts_of(LABS[lab], own)


def test_switching_language_keeps_the_work_the_page_and_the_undo_history(student):
    student.open("regression", "search")
    student.set(n=60)
    document = student.window.session.document
    student.command("language-ru")
    assert student.window.session.document == document
    assert student.tab.page_bar.tabs.tabText(student.tab.page_bar.tabs.currentIndex()) == "Поиск β"
    student.command("language-en")
    assert student.tab.page_bar.tabs.tabText(student.tab.page_bar.tabs.currentIndex()) == "Search for β"
    student.command("undo")
    assert student.values["n"] != 60


@pytest.mark.parametrize(("code", "mark"), [("ru", ","), ("en", ".")])
def test_either_decimal_mark_can_be_typed_and_the_language_s_own_is_shown(student, code, mark):
    student.command(f"language-{code}")
    student.open("density")
    for typed, value in (("0,25", 0.25), ("0.75", 0.75)):
        student.set(h=typed)
        assert student.values["h"] == value
        assert student.readout("h") == student.control("h").field.text() == str(value).replace(".", mark)


def test_saved_work_does_not_depend_on_the_language(student, tmp_path, monkeypatch):
    def saved(code):
        path = tmp_path / f"{code}.practilab"
        monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_arguments, **_options: path)
        student.command("new")
        student.command(f"language-{code}")
        student.open("density")
        student.set(h="0,5")
        for name in ("pin", "collect", "bookmark", "save-as"):
            student.command(name)
        student.qtbot.waitUntil(lambda: path.exists() and not student.window.isWindowModified())
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    assert saved("ru") == saved("en")


@pytest.mark.parametrize("lab", LABS)
def test_json_does_not_depend_on_the_language_but_text_does(lab, capsys):
    def printed(*options):
        assert main(["run", lab, *options]) == 0
        return capsys.readouterr().out

    assert json.loads(printed("--json", "--lang", "ru")) == json.loads(printed("--json", "--lang", "en"))
    assert re.search(r"\d,\d", printed("--lang", "ru"))
