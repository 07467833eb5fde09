"""Slow, obvious versions of what the results compute."""

import math


def support(rows, items):
    return sum(set(items) <= set(row) for row in rows)


def flag_bits(held, rows):
    return sum(count * math.log2(rows / count) for count in (held, rows - held) if count)


def saved_bits(inside, outside, holds):
    """What one code inside and another outside save over one code for all."""
    sides = [(sum(map(holds, rows)), len(rows)) for rows in (inside, outside)]
    return flag_bits(*map(sum, zip(*sides, strict=True))) - sum(flag_bits(*s) for s in sides)


def dissimilarity(first_model, first_rows, second_model, second_rows):
    def growth(own, other, rows):
        return other.row_bits(rows).sum() / own.row_bits(rows).sum() - 1

    return max(
        growth(first_model, second_model, first_rows),
        growth(second_model, first_model, second_rows),
    )


def mixture_bits(bits, shares):
    return -math.log2(sum(share * 2**-b for b, share in zip(bits, shares, strict=True)))
