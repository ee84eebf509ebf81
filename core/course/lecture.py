"""A lecture's scenes: what each shows, and the slide that is made of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from practilab.core.base.text import InputError, Text, _, join
from practilab.core.course.lessons.format import prose_of
from practilab.core.course.lessons.latex import check_formulas
from practilab.core.framework import sources
from practilab.core.framework.document import Bookmark, Document, Zoom
from practilab.core.framework.lab import Control, Page, shown
from practilab.core.framework.model import Exhibit
from practilab.core.framework.parameters import Number, Parameter, Settings, SliderRange
from practilab.core.framework.scene import Content, Figure, Prose, Reading
from practilab.core.labs import LABS

MOST = {"exhibits": 4, "controls": 6, "readouts": 4}
"""How many of each a scene may show and still be read from the back of a lecture hall."""
LONGEST_REMARK = 600


@dataclass(frozen=True)
class Setting:
    """A control as a slide shows it. `position`, from 0 to 1, is that of its slider."""

    label: Text
    value: Text | float
    position: float | None = None


@dataclass(frozen=True)
class Slide:
    scene: Bookmark
    remark: Prose
    contents: dict[str, Content]
    settings: tuple[Setting, ...]
    readings: tuple[Reading, ...]
    problem: Text
    """What is wrong with the remark or the settings, if anything is."""


def _home(scene: Bookmark) -> Page[Any]:
    return next(page for page in LABS[scene.lab].pages if page.id == scene.page)


def exhibits_of(scene: Bookmark) -> list[Exhibit[Any]]:
    """The chosen ones that apply to its data, or else the main ones of its page."""
    lab = LABS[scene.lab]
    chosen = [lab.exhibits()[name] for name in scene.exhibits]
    return shown(chosen, scene.state) or shown(_home(scene).main, scene.state) or shown(lab.pages[0].main, scene.state)


def controls_of(scene: Bookmark) -> list[Control]:
    """Each is found by its name, as a lab may have declared a shared control anew with a range of its own."""
    declared = {control.name: control for control in LABS[scene.lab].controls}
    usual = (control.name for control in _home(scene).lecture_controls)
    return [declared[name] for name in (usual if scene.controls is None else scene.controls)]


def is_usable(control: Control, settings: Settings) -> bool:
    return control.when(settings) and (not isinstance(control, Parameter) or control.offered(settings))


def page_of(scene: Bookmark) -> Page[Any]:
    """What is a companion in the lab stays one here, so that a slider does not wait for it."""
    lab, exhibits = LABS[scene.lab], exhibits_of(scene)
    main = tuple(each for each in exhibits if each is exhibits[0] or any(each in page.main for page in lab.pages))
    home = _home(scene)
    stays_home = not (scene.controls or scene.readouts) and {*exhibits} <= {*home.main, *home.companions}
    return Page(
        scene.page,
        headline(scene),
        main,
        tuple(each for each in exhibits if each not in main),
        tuple(map(lab.readout, scene.readouts)),
        own_notices=home.own_notices if stays_home else None,
    )


def headline(scene: Bookmark) -> Text:
    first, *others = exhibits_of(scene)
    usual = join(LABS[scene.lab].title, ": ", _home(scene).title) if others else first.title_for(scene.state.settings)
    return scene.title.strip() or usual


def typeset_remark(remark: str) -> tuple[Prose, Text]:
    """Slow, as it tries each formula. If one fails, the remark comes as it was typed, with the reason."""
    prose = prose_of(remark, "en")
    try:
        check_formulas(prose)
    except InputError as error:
        return Prose(((remark,),)), error.message
    return prose, ""


def updated(scene: Bookmark, on_view: Bookmark, seen: Mapping[str, Zoom | None]) -> Bookmark:
    """The scene with the settings on view, and the zoom of each plot that is `seen` there. Its words stay."""
    if scene.lab != on_view.lab:
        scene = replace(on_view, title=scene.title, remark=scene.remark)
    zooms = {name: zoom for name, zoom in {**scene.zooms, **seen}.items() if zoom}
    return replace(scene, page=on_view.page, state=on_view.state, zooms=zooms)


def with_scene(document: Document, place: int, scene: Bookmark) -> Document:
    """In place of the one that is there, or after the last."""
    return replace(document, bookmarks=(*document.bookmarks[:place], scene, *document.bookmarks[place + 1 :]))


def as_presented(document: Document, scene: Bookmark) -> Bookmark:
    """With whatever has been measured in its experiment since it was made."""
    return replace(scene, state=sources.show(document, scene.lab, scene.state).labs[scene.lab])


def slide_of(scene: Bookmark) -> Slide:
    lab, page = LABS[scene.lab], page_of(scene)
    model, (remark, problem) = lab.model(scene.state), typeset_remark(scene.remark)
    contents = {}
    for exhibit in exhibits_of(scene):
        zoom = scene.zooms.get(exhibit.id)
        content = lab.make_or_explain(model, exhibit, zoom[0] if zoom else None)
        contents[exhibit.id] = content.within(*zoom) if zoom and isinstance(content, Figure) else content
    try:
        spans, readings = {} if page.own_notices else model.slider_ranges(), lab.readings(model, page.readouts)
    except InputError as error:
        spans, readings, problem = {}, (), error.message
    settings = scene.state.controlled
    parameters = (each for each in controls_of(scene) if isinstance(each, Parameter) and is_usable(each, settings))
    shown_settings = tuple(_setting(each, settings, spans.get(each.name)) for each in parameters)
    return Slide(scene, remark, contents, shown_settings, readings, problem)


def slides_of(document: Document) -> Iterator[Slide]:
    """For handing out, so a scene with a problem is refused."""
    for number, scene in enumerate(document.bookmarks, 1):
        slide = slide_of(as_presented(document, scene))
        if slide.problem:
            raise InputError(_("Scene {number}: {problem}", number=number, problem=slide.problem))
        yield slide


def _setting(parameter: Parameter[Any], settings: Settings, span: SliderRange | None) -> Setting:
    value = settings[parameter]
    if not isinstance(parameter, Number):
        return Setting(parameter.label, parameter.describe(value))
    if span and span.value is not None and not parameter.takes_effect(settings):
        value = span.value  # A rule has chosen it.
    return Setting(parameter.label, value, parameter.position(value, span) if parameter.slides else None)
