"""The layers that the user has switched off in a legend. They are a setting, so scenes and reports keep them."""

from dataclasses import replace

from practilab.core.base.text import _
from practilab.core.framework.parameters import Line, Settings, Values
from practilab.core.framework.scene import Figure

HIDE = Line("hide", _("Hidden layers"), _("Such as: estimate:sample criteria:split"), "", 5000, affects_numbers=False)


def is_hidden(settings: Settings, exhibit_id: str, layer_id: str) -> bool:
    """The marks of a layer, such as loo-minimum, go with it."""
    return any(f"{exhibit_id}:{layer_id}-".startswith(name + "-") for name in settings[HIDE].split())


def toggled(settings: Settings, exhibit_id: str, layer_id: str) -> Values:
    return HIDE.to(" ".join(sorted(set(settings[HIDE].split()) ^ {f"{exhibit_id}:{layer_id}"})))


def without_hidden(figure: Figure, exhibit_id: str, settings: Settings) -> Figure:
    if not settings[HIDE]:
        return figure
    shown = tuple(layer for layer in figure.layers if not is_hidden(settings, exhibit_id, layer.id))
    return replace(figure, layers=shown, all_layers=figure.layers)
