"""Turning a table's columns into items named `column=value`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlframe.arrays import Floats, Ids
from mdlframe.data import bins, hints, lists, roles
from mdlframe.data.assembly import Part
from mdlframe.data.columns import LIST_MARK, Column
from mdlframe.data.numbers import NO_NUMBER, decimal_point, numbers_in, written
from mdlframe.data.runs import tally
from mdlframe.data.schema import Rule
from mdlframe.data.sheet import Job
from mdlframe.data.spelling import unify
from mdlframe.data.wording import listed, quoted


def learn(columns: Sequence[Column], job: Job) -> list[tuple[Rule, Part]]:
    """A rule for each column, and the items that it gives."""
    usual_point = _usual_point(columns) or ("," if job.separator == ";" else ".")
    learnt = [_learn(column, usual_point, job) for column in columns]
    if binned := [rule.name for rule, _ in learnt if rule.bins]:
        job.notices.append(f"Cut the numbers in {listed(binned)} into at most a few bins each.")
    if split := [rule.name for rule, _ in learnt if rule.list_mark]:
        job.notices.append(f"Read the cells of {listed(split)} as lists of items.")
    return learnt


def _usual_point(columns: Sequence[Column]) -> str | None:
    """The file's decimal mark, if it has one. A lone `1.234` is more likely to be a fraction."""
    examples = [text for column in columns[:200] for text in column.examples(40)]
    return decimal_point(examples) or ("." if not any("," in text for text in examples) else None)


def _learn(column: Column, usual_point: str, job: Job) -> tuple[Rule, Part]:
    point = _point(column, usual_point, job)
    numbers = None if column.holds_lists else roles.numbers_of(column, point)
    if numbers is None:
        return _encode(column, Rule(column.name, list_mark=lists.mark_in(column)), None, job)
    rule = Rule(column.name, point=point)
    known = ~np.isnan(numbers) & (column.counts > 0)
    distinct, inverse = np.unique(numbers[known], return_inverse=True)
    if roles.is_whole(distinct):
        continuous = len(distinct) > roles.FEW and not hints.names_code(column.name)
    else:
        continuous = len(distinct) > min(roles.FEW, max(bins.BINS, column.filled // 2))
    if continuous:
        cuts, names = bins.cut(
            distinct, np.bincount(inverse, column.counts[known]).astype(np.int64)
        )
        rule = replace(rule, cuts=cuts, bins=names)
    return _encode(column, rule, numbers, job)


def _point(column: Column, usual: str, job: Job) -> str:
    examples = column.examples()
    if point := decimal_point(examples):
        return point
    group = "," if usual == "." else "."
    doubtful = [text for text in examples if ("," in text or group in text)]
    if doubtful and hints.look(doubtful[0]) == "number":
        number = written(float(numbers_in(doubtful[:1], usual)[0]))
        job.notices.append(f"In {quoted(column.name)}, read {quoted(doubtful[0])} as {number}.")
    return usual


def follow(column: Column, rule: Rule, job: Job) -> Part:
    """The items of new cells under a saved rule."""
    numbers = None
    if rule.point:
        numbers = numbers_in(column.values, _point(column, rule.point, job))
    elif column.holds_lists or rule.list_mark == LIST_MARK:
        rule = replace(rule, list_mark=lists.mark_in(column) or ",")
    return _encode(column, rule, numbers, job)[1]


def _encode(column: Column, rule: Rule, numbers: Floats | None, job: Job) -> tuple[Rule, Part]:
    where = f" in {quoted(rule.name)}"
    if rule.list_mark:
        cells = lists.split(column, rule.list_mark)
        counts = tally(cells.codes, len(cells.texts))
        values, ids = unify(cells.texts, counts, rule.spellings, job.notices, where)
        part = Part([f"{rule.name}={value}" for value in values], ids, cells.codes, cells.starts)
        return replace(rule, spellings=values), part
    if numbers is None:
        words, ids = unify(column.values, column.counts, rule.spellings, job.notices, where)
        values = words
    else:
        values, ids = _number_items(numbers, rule)
        others = np.flatnonzero(np.isnan(numbers))
        texts = [column.values[code] for code in others.tolist()]
        if gaps := sorted(text for text in texts if text.lower() in NO_NUMBER - {"", "?"}):
            job.notices.append(f"Read {listed(gaps)} among the numbers{where} as missing.")
        counts = column.counts[others] * [text.lower() not in NO_NUMBER for text in texts]
        words, word_ids = unify(texts, counts, rule.spellings, job.notices, where)
        ids[others] = np.where(word_ids < 0, -1, word_ids + len(values))
        values = [*values, *words]
    part = Part([f"{rule.name}={value}" for value in values], ids, column.codes, None, rule.name)
    return replace(rule, spellings=words), part


def _number_items(numbers: Floats, rule: Rule) -> tuple[list[str], Ids]:
    if rule.bins:
        return rule.bins, np.searchsorted(rule.cuts, numbers, "right").astype(np.int32)
    distinct = np.unique(numbers[~np.isnan(numbers)])
    names = [written(number) for number in distinct.tolist()]
    return names, np.searchsorted(distinct, numbers).astype(np.int32)
