"""What an instructor can tick in a scene: its plots, their layers, its controls and its readouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from practilab.core.base.text import Text
from practilab.core.course.lecture import MOST, controls_of, exhibits_of, is_usable
from practilab.core.framework.document import Bookmark
from practilab.core.framework.hiding import is_hidden, toggled
from practilab.core.framework.lab import shown
from practilab.core.framework.parameters import Values
from practilab.core.framework.scene import Content, Figure
from practilab.core.labs import LABS


@dataclass(frozen=True)
class Tick:
    """`toggled` is the scene once this is clicked, or None if it cannot be. With no name it is a heading."""

    name: str
    label: Text
    is_on: bool = False
    toggled: Bookmark | None = None


def _ticks(scene: Bookmark, field: str, offered: Mapping[str, Text], chosen: Sequence[str], least: int) -> list[Tick]:
    """A new choice comes last, so the order of ticking is the order on stage."""
    chosen, ticks = [name for name in chosen if name in offered], []
    for name, label in offered.items():
        names = [each for each in chosen if each != name] if name in chosen else [*chosen, name]
        change: dict[str, Any] = {field: tuple(names)}
        after = replace(scene, **change) if least <= len(names) <= MOST[field] else None
        ticks.append(Tick(name, label, name in chosen, after))
    return ticks


def plots(scene: Bookmark) -> list[Tick]:
    offered = {each.id: each.title for each in shown(LABS[scene.lab].exhibits().values(), scene.state)}
    return _ticks(scene, "exhibits", offered, [each.id for each in exhibits_of(scene)], least=1)


def controls(scene: Bookmark) -> list[Tick]:
    declared = (control for group in LABS[scene.lab].groups for control in group.controls)
    offered = {each.name: each.label for each in declared if is_usable(each, scene.state.controlled)}
    return _ticks(scene, "controls", offered, [each.name for each in controls_of(scene)], least=0)


def readouts(scene: Bookmark) -> list[Tick]:
    offered = {each.name: each.label for each in LABS[scene.lab].readouts if each.when(scene.state.settings)}
    return _ticks(scene, "readouts", offered, scene.readouts, least=0)


def layers(scene: Bookmark, contents: Mapping[str, Content]) -> list[Tick]:
    """Each figure's optional layers and scales, and then the other layers that it has drawn or hidden."""
    settings = scene.state.controlled

    def after(values: Values) -> Bookmark:
        return replace(scene, state=scene.state.with_values(values))

    ticks = []
    for exhibit in exhibits_of(scene):
        switches = [each for each in exhibit.switches if each.when(settings)]
        own = [Tick(each.name, each.label, settings[each], after(each.to(not settings[each]))) for each in switches]
        figure = contents.get(exhibit.id)
        for layer in (figure.all_layers or figure.layers) if isinstance(figure, Figure) else ():
            is_on = not is_hidden(settings, exhibit.id, layer.id)
            if layer.label and not (is_on and any(each.label == layer.label for each in switches)):
                values = toggled(settings, exhibit.id, layer.id)
                own.append(Tick(f"{exhibit.id}:{layer.id}", layer.label, is_on, after(values)))
        ticks += [Tick("", exhibit.title), *own] if own else []
    return ticks
