"""Rows on a map, by component."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from mdlframe.arrays import Floats, Ints
from mdlframe.data import Reading
from mdlframe.errors import InputError
from mdlframe.report.svg import colour, label, picture, tag, ticks
from mdlframe.results.rows import row_id

_SIDE, _MARGIN = 520, 44
_MISSING = {"", "?", "na", "n/a", "nan", "null", "none"}


def positions(reading: Reading, columns: tuple[str, str]) -> tuple[Floats, Floats]:
    """Each row's latitude and longitude in degrees; NaN where either is missing."""
    latitudes = _degrees(reading, columns[0], "latitude", 90)
    longitudes = _degrees(reading, columns[1], "longitude", 360)
    if np.isnan(latitudes + longitudes).all():
        raise InputError(f"no row has both '{columns[0]}' and '{columns[1]}', so there is no map")
    return latitudes, longitudes


def _degrees(reading: Reading, column: str, what: str, most: int) -> Floats:
    if column not in reading.aside:
        raise InputError(f"column '{column}' was not set aside; read with aside=(LAT, LON)")
    degrees = np.full(len(reading), np.nan)
    for row, cell in enumerate(reading.aside[column]):
        if cell.strip().lower() in _MISSING:
            continue
        try:
            degrees[row] = float(cell.replace(",", "."))
        except ValueError:
            degrees[row] = np.inf
        if not abs(degrees[row]) <= most:
            raise InputError(
                f"'{cell}' in column '{column}', row {row_id(reading, row)}, is not a {what} in "
                "decimal degrees; a map takes LAT,LON in that order"
            )
    return degrees


class Map:
    """An equirectangular projection that fits the rows, true to scale at their middle."""

    def __init__(self, latitudes: Floats, longitudes: Floats, labels: Ints) -> None:
        placed = ~np.isnan(latitudes + longitudes)
        self.unplaced, self._labels = int((~placed).sum()), labels[placed]
        north = latitudes[placed]
        east = min(longitudes[placed], longitudes[placed] % 360, key=lambda e: np.ptp(e).round(6))
        self._north, self._east = (north.min(), north.max()), (east.min(), east.max())
        self._squeeze = max(0.1, math.cos(math.radians(sum(self._north) / 2)))
        self._scale = _SIDE / (max(np.ptp(north), np.ptp(east) * self._squeeze) or 1)
        self._size = float(self._x(east.max()) + _MARGIN / 2), float(self._y(north.min()) + _MARGIN)
        spots = np.round(np.column_stack([self._x(east), self._y(north)]) / 2).astype(np.int64)
        self._spots = spots[:, 0] * _SIDE + spots[:, 1]
        self._dot = float(np.clip(0.9 * _SIDE / math.sqrt(len(np.unique(self._spots))), 3, 12))

    def whole(self) -> Markup:
        """Where rows fall on one spot, it shows the component that most of them are in."""
        k = self._labels.max() + 1
        pairs, counts = np.unique(self._spots * k + self._labels, return_counts=True)
        spots, labels = np.divmod(pairs[np.argsort(-counts, kind="stable")], k)
        spots, first = np.unique(spots, return_index=True)
        dots = (self._dots(spots[labels[first] == c], colour(c)) for c in range(k))
        return picture("The rows on a map", *self._size, [*self._graticule(), *dots])

    def panels(self, components: Sequence[int]) -> Iterator[Markup]:
        """Each component alone, over the outline of all the rows."""
        for number in components:
            outline = self._dots(self._spots, "#8883", coarseness=3)
            own = self._dots(self._spots[self._labels == number], colour(number), coarseness=2)
            yield picture(f"Component {number} on the map", *self._size, [outline, own])

    def _x(self, east: Floats | float) -> Floats:
        return np.asarray(_MARGIN + (east - self._east[0]) * self._squeeze * self._scale)

    def _y(self, north: Floats | float) -> Floats:
        return np.asarray(_MARGIN / 2 + (self._north[1] - north) * self._scale)

    def _dots(self, spots: Ints, paint: str, coarseness: int = 1) -> Markup:
        places = np.unique(np.column_stack(np.divmod(spots, _SIDE)) // coarseness, axis=0)
        path = "".join(f"M{x} {y}h0" for x, y in (places * 2 * coarseness).tolist())
        width = max(self._dot, 3.0 * coarseness)
        return tag("path", d=path, stroke=paint, stroke_width=width, stroke_linecap="round")

    def _graticule(self) -> Iterator[Markup]:
        width, height = self._size
        for north in ticks(*self._north):
            y = float(self._y(north))
            yield tag("line", x1=0, x2=width, y1=y, y2=y, kind="rule")
            yield label(f"{abs(north):g}°{'NS'[north < 0]}", 2, y - 8, kind="soft")
        for east in ticks(*self._east, most=max(1, int(width / 90))):
            x, east = float(self._x(east)), (east + 180) % 360 - 180
            yield tag("line", x1=x, x2=x, y1=0, y2=height - 18, kind="rule")
            yield label(f"{abs(east):g}°{'EW'[east < 0]}", x, height - 9, "middle", kind="soft")
