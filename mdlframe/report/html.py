"""A result as one page."""


def page(result, map_columns):
    raise NotImplementedError
