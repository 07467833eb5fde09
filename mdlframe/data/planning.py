"""Deciding the layout of a sheet, and the part that each column plays."""

from collections.abc import Sequence
from dataclasses import dataclass

from mdlframe.data import hints, lists, one_hot, order_lines, roles
from mdlframe.data.columns import Column
from mdlframe.data.numbers import numbers_in
from mdlframe.data.schema import Schema
from mdlframe.data.sheet import Job, Sheet
from mdlframe.data.spelling import folded
from mdlframe.data.wording import listed, quoted
from mdlframe.errors import InputError
from mdlframe.wording import counted


@dataclass(frozen=True)
class Plan:
    """The part that each column plays. `features` give items, by heading or as `column=value`."""

    layout: str
    ids: Sequence[Column]
    item: Column | None = None
    features: Sequence[Column] = ()


def new_plan(rest: Sheet, ids: Sequence[Column], item: Column | None, job: Job) -> Plan:
    layout = job.options.layout
    if item and layout in ("table", "one-hot"):
        raise InputError(f"--item names the items of order lines; it has no use in a {layout} file")
    if rest.baskets is not None and layout not in (None, "basket", rest.layout):
        raise InputError(f"it holds baskets, which cannot be read with --layout {layout}")
    if item and not ids and layout != "long" and lists.mark_in(item):
        _report_unused(rest.columns, "beside the items", job)
        return Plan("basket", ids, item)
    reasons = {column: _unfit(column, rest) for column in rest.columns}
    features = [column for column in rest.columns if not reasons[column]]
    ticks = layout is None and rest.baskets is None and not item and _ticks(features)
    if rest.baskets is None and not ticks and layout in (None, "long"):
        found = order_lines.recognise(rest.columns, ids, item, layout == "long", job)
        if found:
            _report_unused(rest.without([*found[0], found[1]]).columns, "of the order lines", job)
            return Plan("long", *found)
    if ticks or layout == "one-hot":
        reasons |= {column: roles.ID for column in features if _names_rows(column)}
        reasons |= {column: None for column, reason in reasons.items() if reason == roles.EMPTY}
        features, layout = [column for column in rest.columns if not reasons[column]], "one-hot"
    ids = _report_unfit(reasons, ids, job)
    if rest.baskets is not None:
        return Plan(rest.layout, ids, None, features)
    if not features:
        why = "; ".join(f"{quoted(c.name)}: {reason}" for c, reason in list(reasons.items())[:8])
        raise InputError(f"no column is left to give items{f' ({why})' if why else ''}")
    if len(features) == 1 and layout in (None, "basket") and lists.mark_in(features[0]):
        job.notices.append(f"Read the cells of {quoted(features[0].name)} as baskets.")
        return Plan("basket", ids, features[0])
    return Plan("one-hot" if layout == "one-hot" else "table", ids, None, features)


def _unfit(column: Column, sheet: Sheet) -> str | None:
    if sheet.baskets is not None and column.distinct <= sheet.baskets.width:
        sizes = sheet.baskets.filled_lengths()
        if (numbers_in(column.values)[column.codes] == sizes).all():
            return "the number of items"
    unnamed = sheet.headings.get(column.name) == "" or (
        sheet.baskets is not None and not sheet.header
    )
    reason = roles.unfit(column, unnamed)
    return None if reason in (roles.ID, roles.TEXT) and lists.mark_in(column) else reason


def _names_rows(column: Column) -> bool:
    """Beside one-hot columns, a few different names are enough to make an id."""
    unique = column.distinct == column.size > 2
    return unique and all(hints.look(text) in ("word", "code") for text in column.examples())


def _ticks(features: Sequence[Column]) -> bool:
    others = [column for column in features if not _names_rows(column)]
    return len(features) - len(others) <= 1 and one_hot.fits(others)


def _report_unused(columns: Sequence[Column], where: str, job: Job) -> None:
    if columns:
        names = listed([column.name for column in columns], 20)
        job.notices.append(f"Left out the other columns {where}: {names}.")


def _report_unfit(
    reasons: dict[Column, str | None], ids: Sequence[Column], job: Job
) -> Sequence[Column]:
    """Say which columns are left out. Unless `ids` are given, the best id labels the rows."""
    found = [
        c for c, reason in reasons.items() if reason == roles.ID and c.distinct >= 0.9 * c.size
    ]
    if found and not ids:
        ids = [max(found, key=lambda column: (hints.names_id(column.name), column.distinct))]
        job.notices.append(f"Column {quoted(ids[0].name)} is an id: it labels the rows.")
    for reason in dict.fromkeys(filter(None, reasons.values())):
        if names := [c.name for c, why in reasons.items() if why == reason and c not in ids]:
            job.notices.append(f"Left out as {reason}: {listed(names, 20)}.")
    return ids


def saved_plan(
    sheet: Sheet, rest: Sheet, ids: Sequence[Column], item: Column | None, saved: Schema, job: Job
) -> Plan | None:
    """The saved plan for these columns, or None if they hold the same items in another layout."""
    ids = ids or [column for name in saved.id if (column := sheet.find(name))]
    left_out = [column for name in saved.left_out if (column := sheet.find(name))]
    rest = rest.without([*ids, *left_out])
    if saved.rules:
        if lacking := [rule.name for rule in saved.rules if not sheet.find(rule.name)]:
            raise InputError(
                f"it lacks {counted(len(lacking), 'column')} that the model uses: "
                f"{listed(lacking)}; add each, with empty cells if its values are unknown"
            )
        features = [sheet[rule.name] for rule in saved.rules]
        _report_unused(rest.without(features).columns, "that the model does not know", job)
        return Plan(saved.layout, ids, None, features)
    if sheet.baskets is not None:
        _report_unused(rest.columns, "that the model does not know", job)
        return Plan(sheet.layout, ids)
    if job.options.layout in (None, saved.layout):
        item = item or (None if saved.item is None else sheet.find(saved.item))
        if item and (saved.layout == "basket" or job.options.id or len(ids) == len(saved.id)):
            return Plan(saved.layout, ids, item)
        known = set(map(folded, saved.items))
        if any(folded(column.name) in known for column in rest.columns):
            return _saved_one_hot(rest, ids, saved, job)
    if saved.layout == "long" and not (job.options.id or job.options.layout):
        lacking = [name for name in [*saved.id, saved.item or ""] if not sheet.find(name)]
        raise InputError(f"it lacks {listed(lacking)}; name its columns with --id and --item")
    plan = new_plan(rest, ids, item, job)
    if plan.layout == "table":
        raise InputError(
            f"it reads as a table, but the model was fitted to {saved.layout} rows; "
            "name its layout with --layout"
        )
    return plan


def _saved_one_hot(rest: Sheet, ids: Sequence[Column], saved: Schema, job: Job) -> Plan:
    known = set(map(folded, [*saved.items, *saved.names]))
    new = [column for column in rest.columns if folded(column.name) not in known]
    unfit = [column for column in new if not one_hot.fits([column, column])]
    _report_unused(unfit, "that the model does not know", job)
    if saved.layout == "one-hot" and (absent := [n for n in saved.items if not rest.find(n)]):
        job.notices.append(f"No row holds the items that have no column here: {listed(absent)}.")
    return Plan("one-hot", ids, None, rest.without(unfit).columns)
