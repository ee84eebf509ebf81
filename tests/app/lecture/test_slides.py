import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from practilab.app.cli import main
from practilab.app.lecture.slides import slide_image
from practilab.core.base.text import InputError
from practilab.core.course.lecture import controls_of, exhibits_of, slide_of
from practilab.core.framework.document import Bookmark
from practilab.core.framework.lab import shown
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes, open_document

SCENE = Bookmark(
    "regression",
    "estimate",
    LABS["regression"].initial_state(),
    "Смещение",
    "It grows as $h^2$.",
    ("estimate", "criteria"),
    ("beta", "kernel"),
    ("error",),
    {"estimate": ((1.0, 3.0), (0.0, 1.5))},
)


def saved(folder, *scenes):
    (folder / "talk.practilab").write_bytes(document_bytes(replace(new_document(), bookmarks=scenes)))
    return folder / "talk.practilab"


def test_a_scene_is_saved_whole_and_its_slide_keeps_the_zoom(tmp_path):
    (scene,) = open_document(saved(tmp_path, SCENE)).bookmarks
    assert scene == SCENE
    assert slide_of(scene).contents["estimate"].x.range == (1, 3)


@pytest.mark.parametrize(
    "damage",
    [
        {"exhibits": ("absent",)},
        {"exhibits": ("estimate", "estimate")},
        {"controls": ("hide",)},
        {"readouts": ("n", "h", "c", "beta", "loo")},
        {"remark": "x" * 601},
        {"zooms": {"estimate": ((2.0, 1.0), (0.0, 1.0))}},
        {"zooms": {"estimate": ((0.0, math.inf), (0.0, 1.0))}},
    ],
)
def test_a_damaged_scene_is_refused(tmp_path, damage):
    with pytest.raises(InputError):
        open_document(saved(tmp_path, replace(SCENE, **damage)))


def test_bookmarks_of_release_1_show_their_page():
    files = (Path(__file__).parents[2] / "data" / "saved").glob("1-*.practilab")
    scenes = [scene for path in files for scene in open_document(path).bookmarks]
    assert scenes
    for scene in scenes:
        page = next(page for page in LABS[scene.lab].pages if page.id == scene.page)
        assert exhibits_of(scene) == shown(page.main, scene.state)
        assert [each.name for each in controls_of(scene)] == [each.name for each in page.lecture_controls]


@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_every_exhibit_makes_a_slide(qapp, lab):
    for name in lab.exhibits():
        zooms = {name: ((-1.0, 1.0), (-1.0, 1.0))}  # Even one that a logarithmic axis cannot take.
        slide = slide_of(Bookmark(lab.id, lab.pages[0].id, lab.initial_state(), exhibits=(name,), zooms=zooms))
        assert not slide_image(slide, 90, dark=True).isNull()


def test_the_command_writes_a_pdf_or_pictures(qapp, tmp_path):
    work = str(saved(tmp_path, SCENE, SCENE))
    assert main(["slides", work, "-o", str(tmp_path / "talk.pdf")]) == 0
    assert len(re.findall(rb"/MediaBox \[0 0 960\S* 540", (tmp_path / "talk.pdf").read_bytes())) == 2
    assert main(["slides", work, "-o", str(tmp_path / "talk"), "--dark"]) == 0
    assert sorted(path.name for path in (tmp_path / "talk").iterdir()) == ["slide-01.png", "slide-02.png"]


@pytest.mark.parametrize(
    ("scenes", "output", "words"),
    [
        ((), "talk.pdf", "no scenes"),
        ((SCENE, replace(SCENE, remark=r"$\frac{1$")), "talk", "Scene 2: This formula"),
        ((SCENE,), "talk.pptx", "to a folder"),
        ((SCENE,), "copy.pdf", "saved work"),
    ],
)
def test_the_command_refuses_and_writes_nothing(qapp, tmp_path, capsys, scenes, output, words):
    work = saved(tmp_path, *scenes)
    (tmp_path / "copy.pdf").write_bytes(work.read_bytes())
    assert main(["slides", str(work), "-o", str(tmp_path / output)]) == 2
    assert words in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [work.read_bytes()] * 2
