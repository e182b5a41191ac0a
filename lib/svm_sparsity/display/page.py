"""An explorer as HTML for the published page: native inputs, and a frame for each setting.

`explorer.js` looks up the frame, `scene.js` lays it out and `panel.js` draws it. Frames share most
of their parts, so each distinct list and dictionary is stored once, in a pool, and referred to as
[index].
"""

import json
from html import escape
from itertools import product
from typing import Any

from ..scene import Control, Explorer, Slider, Text, to_json

MAX_FRAMES = 2000


def page_html(explorer: Explorer) -> str:
    """The element that the site's scripts bring to life."""
    if any(isinstance(control, Text) for control in explorer.controls):
        explorer = Explorer((), explorer, explorer.caption)  # typed text has no frames to store
    kind = "explorer" if explorer.controls else "scene-figure"
    inputs = "".join(_input(control) for control in explorer.controls)
    controls = f'<div class="explorer-controls" hidden>{inputs}</div>' if inputs else ""
    data = json.dumps(frames(explorer), separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    safe = data.replace("<", "\\u003c")  # so that no label can close the script element
    return (
        f'<div class="{kind}">{controls}<div class="scene"></div>'
        f'<script type="application/json" class="scene-frames">{safe}</script></div>'
    )


def still_html(png: str, summary: str) -> str:
    """A base64 picture with its alt text."""
    return f'<img src="data:image/png;base64,{png}" alt="{escape(summary)}" width="760">'


def frames(explorer: Explorer) -> dict[str, Any]:
    """Every scene of the explorer, with the last control varying fastest."""
    settings = list(product(*(control.stops for control in explorer.controls)))
    if len(settings) > MAX_FRAMES:
        raise ValueError(
            f"the controls have {len(settings)} combinations and a page holds at most "
            f"{MAX_FRAMES}: use fewer controls or fewer stops"
        )
    names = [control.name for control in explorer.controls]
    pool = _Pool()
    scenes = (explorer(**dict(zip(names, values, strict=True))) for values in settings)
    return {
        "texts": [control.texts for control in explorer.controls],
        "frames": [pool.add(to_json(scene)) for scene in scenes],
        "pool": pool.entries,
    }


class _Pool:
    def __init__(self) -> None:
        self.entries: list[Any] = []
        self._places: dict[str, int] = {}

    def add(self, value: Any) -> Any:
        """A scalar as it is; anything else as a reference to its one stored copy."""
        if isinstance(value, dict):
            value = {key: self.add(part) for key, part in value.items()}
        elif not isinstance(value, list):
            return value
        elif any(isinstance(part, dict | list) for part in value[:1] + value[-1:]):
            value = [self.add(part) for part in value]
        place = self._places.setdefault(repr(value), len(self.entries))
        if place == len(self.entries):
            self.entries.append(value)
        return [place]


def _input(control: Control) -> str:
    name, value = escape(control.name), escape(control.texts[control.start])
    if isinstance(control, Slider):
        field = (
            f'<input type="range" name="{name}" min="0" max="{len(control.stops) - 1}" step="1" '
            f'value="{control.start}" aria-valuetext="{value}" autocomplete="off">'
            f'<span class="explorer-value" aria-hidden="true">{value}</span>'
        )
    else:
        options = "".join(
            f'<option value="{i}"{" selected" * (i == control.start)}>{escape(text)}</option>'
            for i, text in enumerate(control.texts)
        )
        field = f'<select name="{name}" autocomplete="off">{options}</select>'
    label = f'<span class="explorer-label">{escape(control.label)}</span>'
    return f'<label class="explorer-control">{label}{field}</label>'
