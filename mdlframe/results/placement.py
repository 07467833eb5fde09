"""The last assignment: where each row ends up under the models that are saved."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.results.pricing import Codebook, Prices, price
from mdlframe.search.problem import Problem
from mdlframe.search.solution import Solution


@dataclass(frozen=True, eq=False)
class Placement:
    """Equal rows of one component are one entry, and the user's row `r` is entry `entry_of[r]`.

    Component `c` has model `order[c]` of the book, which is model `origins[c]` of the solution.
    All else here is by component number.
    """

    book: Codebook
    order: Ints
    origins: Ints
    entries: Any
    weights: Ints
    labels: Ints
    prices: Prices
    cross_bits: Floats
    entry_of: Ints

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, self.weights).astype(np.int64)

    @cached_property
    def members(self) -> list[Ints]:
        """The entries of each component."""
        return members_of(self.labels)

    @cached_property
    def first_rows(self) -> Ints:
        """For each entry, the first of the user's rows that it stands for."""
        first = np.empty(len(self.weights), np.int64)
        np.put(first, self.entry_of[::-1], np.arange(len(self.entry_of))[::-1])
        return first

    def typical(self, entries: Ints, count: int) -> Ints:
        """Of these entries, those that are surely in place and that come first by brevity.

        Rows of the usual size come before shorter ones, which say little about a component.
        """
        bits, probabilities = self.prices.bits[entries], self.prices.probabilities[entries]
        doubt = np.floor(20 * (probabilities.max() - probabilities))
        if (lengths := getattr(self.entries, "lengths", None)) is None:
            return entries[np.lexsort((bits, doubt))[:count]]
        short = lengths[entries] < np.average(lengths[entries], weights=self.weights[entries]) - 1
        return entries[np.lexsort((bits, short, doubt))[:count]]


def members_of(labels: Ints) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def place(problem: Problem, solution: Solution, entry_of: Ints) -> Placement:
    """Give each row to its best model, drop any model that gets none, and number them by size."""
    kept = np.arange(len(solution.models))
    while True:
        book = _book(problem, solution, kept)
        prices, cross_bits = price(book, problem.rows, problem.weights)
        sizes = np.bincount(prices.best, problem.weights, len(kept))
        if sizes.all():
            break
        kept = kept[sizes > 0]
    order = np.argsort(-sizes, kind="stable")
    labels = np.argsort(order)[prices.best]
    return Placement(
        book=book,
        order=order,
        origins=kept[order],
        entries=problem.rows,
        weights=problem.weights,
        labels=labels,
        prices=prices._replace(best=labels),
        cross_bits=cross_bits[np.ix_(order, order)],
        entry_of=entry_of,
    )


def place_given(problem: Problem, solution: Solution, row_of: Ints, given: Ints) -> Placement:
    """Leave each row in its given group. The solution has a model for each, largest first."""
    order = np.arange(len(solution.models))
    pairs, entry_of, weights = np.unique(
        row_of * len(order) + given, return_inverse=True, return_counts=True
    )
    rows, labels = np.divmod(pairs, len(order))
    book, entries = _book(problem, solution, order), problem.rows.take(rows)
    prices, cross_bits = price(book, entries, weights, labels)
    return Placement(book, order, order, entries, weights, labels, prices, cross_bits, entry_of)


def _book(problem: Problem, solution: Solution, kept: Ints) -> Codebook:
    models = [solution.models[number] for number in kept]
    return Codebook(problem.compressor, models, np.array(solution.sizes)[kept], solution.membership)
