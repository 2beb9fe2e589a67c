"""The Matplotlib backend of a child: Agg, with windows that are closed as soon as they show."""

from __future__ import annotations

from typing import Any

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from .unattended import close_figures


class FigureManager(FigureManagerBase):
    """A manager whose `show` closes the figures."""

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        if block is not False:
            close_figures()


class FigureCanvas(FigureCanvasAgg):
    """A canvas that draws only when it is told to."""

    manager_class = FigureManager

    def draw_idle(self, *args: Any, **kwargs: Any) -> None:
        """Do nothing, since nobody is looking. `draw` and `savefig` still make pictures."""
