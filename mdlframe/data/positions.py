"""Whether the place of a cell in its row means something (a table) or nothing (baskets)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mdlframe.data.cells import Cells
from mdlframe.data.columns import MISSING
from mdlframe.data.hints import look
from mdlframe.data.numbers import NO_NUMBER
from mdlframe.data.spelling import plain


@dataclass(frozen=True)
class Positions:
    """Measures of a sample of rows. Most are shares, from 0 to 1."""

    rows: int
    width: int
    vocabulary: int
    uneven: float  # rows with another number of cells than the commonest
    short: float  # the same, not counting trailing empty cells
    gapped: float  # rows with an empty cell before a filled one
    wandering: float  # cells outside the column in which their value is commonest
    closed_columns: int  # columns of several values, which no other column shares
    repeated: float  # cells whose value also stands earlier in their row
    repeats: int  # pairs of equal cells in a row
    chance_repeats: float  # how many there would be if the columns were independent
    lone: float  # cells whose value occurs once
    whole_numbers: bool
    fractions: bool
    rising: bool
    alike: bool  # all values are words, or all numbers, or all codes

    @classmethod
    def of(cls, sample: Cells) -> Self:
        rows, places = sample.places()
        used, codes = np.unique(sample.codes, return_inverse=True)
        texts = [plain(sample.texts[code]) for code in used.tolist()]
        values, merged = np.unique(np.array(texts, object), return_inverse=True)
        filled = np.array([text not in MISSING for text in texts], np.bool_)[codes]
        rows, places, codes = rows[filled], places[filled], merged[codes[filled]]
        names = [name for name in values.tolist() if name not in MISSING]
        places = np.unique(places, return_inverse=True)[1]
        size, cells, width = max(len(sample), 1), max(len(codes), 1), int(places.max(initial=0)) + 1
        lengths = np.zeros(size, np.int64)
        np.maximum.at(lengths, rows, places + 1)

        pairs, counts = np.unique(codes * width + places, return_counts=True)
        totals, most = np.bincount(codes, minlength=len(values)), np.zeros(len(values), np.int64)
        np.maximum.at(most, pairs // width, counts)
        shared = np.bincount(pairs % width, counts < totals[pairs // width], width)
        in_row = np.unique(rows * len(values) + codes, return_counts=True)[1]
        whole = all(map(str.isdecimal, names))
        order = np.argsort(np.argsort([name.zfill(20) if whole else name for name in values]))
        return cls(
            rows=size,
            width=width,
            vocabulary=len(names),
            uneven=1 - np.bincount(sample.lengths, minlength=1).max() / size,
            short=1 - np.bincount(lengths).max() / size,
            gapped=float(np.mean(np.bincount(rows, minlength=size) < lengths)),
            wandering=float(totals.sum() - most.sum()) / cells,
            closed_columns=int(
                ((shared == 0) & (np.bincount(pairs % width, None, width) > 1)).sum()
            ),
            repeated=float(in_row.sum() - len(in_row)) / cells,
            repeats=int(in_row @ (in_row - 1)) // 2,
            chance_repeats=float(totals @ totals - counts @ counts) / (2 * size),
            lone=((totals == 1).sum() + 0.5) / (cells + 1),
            whole_numbers=whole,
            fractions=sum(map(_is_fraction, names)) > 0.3 * len(names),
            alike=len(set(map(look, names[:: len(names) // 200 + 1]))) == 1,
            rising=bool(((np.diff(order[codes]) > 0) | (np.diff(rows) > 0)).all()),
        )

    @property
    def like_sets(self) -> bool:
        """Values turn up in any column, yet seldom twice in a row, as the items of baskets do."""
        avoids_repeats = self.repeats <= 0.35 * self.chance_repeats
        return self.wandering >= 0.08 and avoids_repeats and not self.fractions

    @property
    def like_draws(self) -> bool:
        """All columns draw on one large stock of values, as baskets with repeated items do."""
        large = self.vocabulary > max(2 * self.width, 12) and self.repeated < 0.25
        return self.wandering >= 0.3 and large and not (self.closed_columns or self.fractions)

    @property
    def like_padding(self) -> bool:
        """Rows end at different places, and have no gaps before that."""
        return self.short > 0 and self.gapped <= 0.25 * self.short


def _is_fraction(text: str) -> bool:
    whole, point, fraction = text.replace(",", ".").lstrip("-").partition(".")
    return bool(point) and (whole + fraction).isdecimal()


def without_padding(cells: Cells) -> Cells:
    """With empty cells for a word such as `nan` that only ever fills up the ends of rows."""
    sample = cells.sample()
    if not sample.is_regular or sample.width < 2:
        return cells
    grid = sample.codes.reshape(-1, sample.width)
    for code in np.unique(grid[:, -1]).tolist():
        word = cells.texts[code]
        if code and word.lower() in NO_NUMBER:
            pads = grid == code
            trailing = (pads[:, :-1] <= pads[:, 1:]).all() and not pads[:, 0].all()
            if trailing and (pads[:, -2].any() or word.lower() == "nan"):
                return cells.respelt(["" if text == word else text for text in cells.texts])
    return cells
