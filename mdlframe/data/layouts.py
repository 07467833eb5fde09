"""The one path from a sheet to transactions, by way of its layout."""

from dataclasses import replace

import numpy as np

from mdlframe.data import lists, one_hot, table
from mdlframe.data.assembly import Part, assemble
from mdlframe.data.cells import Cells
from mdlframe.data.columns import Column
from mdlframe.data.labels import labels_of
from mdlframe.data.orders import gather, joined_ids, per_order
from mdlframe.data.planning import Plan, new_plan, saved_plan
from mdlframe.data.reading import Reading
from mdlframe.data.runs import tally
from mdlframe.data.schema import Rule, Schema
from mdlframe.data.sheet import Job, Sheet
from mdlframe.data.spelling import unify
from mdlframe.errors import InputError
from mdlframe.wording import counted


def interpret(sheet: Sheet, job: Job) -> Reading:
    options, saved = job.options, job.saved
    label = None if options.label is None else sheet[options.label]
    if label is None and saved and saved.label is not None:
        label = sheet.find(saved.label)
    aside = {name: sheet[name] for name in options.aside}
    ids = [sheet[name] for name in options.id]
    item = None if options.item is None else sheet[options.item]
    ignored = [sheet[name] for name in options.ignore]
    rest = sheet.without([*ids, *ignored, *aside.values(), *filter(None, [label, item])])
    plan = (saved and saved_plan(sheet, rest, ids, item, saved, job)) or new_plan(
        rest, ids, item, job
    )
    used = {*plan.ids, *plan.features, plan.item, label}

    baskets, row_ids = sheet.baskets, sheet.row_ids
    if plan.layout == "long" and plan.item:
        orders = gather(plan.ids, plan.item, job)
        baskets, row_ids = orders.baskets, orders.ids
        label = label and per_order(label, orders, job)
        aside = {name: per_order(column, orders, job) for name, column in aside.items()}
    elif plan.ids:
        row_ids = joined_ids(plan.ids)
    if plan.layout == "one-hot" and baskets is None:
        baskets = one_hot.baskets(replace(sheet, columns=plan.features), job)
    elif plan.layout == "basket" and plan.item:
        baskets = lists.split(plan.item, lists.mark_in(plan.item) or _any_mark(plan.item))

    rules, parts, items = _items(plan, baskets, job)
    dataset = assemble(parts, sheet.size if baskets is None else len(baskets))
    if not dataset.items and not saved:
        raise InputError("it has no items: every cell is empty, zero or left out")
    if empty := int(np.count_nonzero(dataset.lengths == 0)):
        job.notices.append(f"Kept {counted(empty, 'row')} with no items.")
    schema = Schema(
        plan.layout,
        job.separator,
        bool(sheet.header),
        list(sheet.names),
        [column.name for column in plan.ids],
        plan.item.name if plan.item else None,
        label.name if label else None,
        [column.name for column in sheet.columns if column not in used],
        rules,
        items,
    )
    return Reading(
        dataset,
        plan.layout,
        job.notices,
        (saved or schema).to_json(),
        row_ids,
        labels_of(label, job.notices) if label else None,
        {name: column.texts() for name, column in aside.items()},
    )


def _any_mark(column: Column) -> str:
    return max(",;|", key="".join(column.examples()).count)


def _items(plan: Plan, baskets: Cells | None, job: Job) -> tuple[list[Rule], list[Part], list[str]]:
    saved, rules, parts, names = job.saved, [], [], list[str]()
    if plan.layout != "one-hot" and saved:
        pairs = zip(plan.features, saved.rules, strict=False)
        parts = [table.follow(column, rule, job) for column, rule in pairs]
    elif plan.layout != "one-hot":
        for rule, part in table.learn(plan.features, job):
            rules.append(rule)
            parts.append(part)
    if baskets is not None:
        counts = tally(baskets.codes, len(baskets.texts))
        names, ids = unify(baskets.texts, counts, saved.items if saved else (), job.notices)
        parts.append(Part(names, ids, baskets.codes, baskets.starts))
    return rules, parts, names
