"""The tables of the two KRIMP papers beside our figures. Each part can be run on its own."""
