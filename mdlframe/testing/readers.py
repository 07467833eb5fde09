"""What the engine relies on in a reader."""

import json
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from mdlframe.data import Reading, ReadOptions, Source
from mdlframe.errors import InputError
from mdlframe.protocols import HasRowText
from mdlframe.records import Reader


class ReaderSuite:
    """Set `reader`, and `sample` to a small file with at least two different rows."""

    reader: ClassVar[Reader]
    sample: ClassVar[Source]
    is_text: ClassVar[bool] = True

    def _read(self, content: bytes | None = None, **options: Any) -> Reading:
        source = self.sample if content is None else replace(self.sample, content=content)
        return self.reader.read(source, ReadOptions(**options))

    def test_it_claims_its_sample(self) -> None:
        assert self.reader.claims(self.sample)

    def test_ids_and_labels_are_one_a_row(self) -> None:
        reading = self._read()
        assert len(reading) >= 2, "the sample needs two rows"
        for texts in (reading.row_ids, reading.labels, *reading.aside.values()):
            assert texts is None or len(texts) == len(reading)

    def test_rows_can_be_taken_in_any_order(self) -> None:
        dataset = self._read().dataset
        rows = _rows(dataset)
        assert _rows(dataset.take(np.array([1, 0, 1]))) == [rows[1], rows[0], rows[1]]

    def test_a_saved_schema_gives_the_same_rows(self) -> None:
        reading = self._read()
        schema = json.loads(json.dumps(reading.schema, allow_nan=False))
        assert _rows(self._read(schema=schema).dataset) == _rows(reading.dataset)

    def test_text_from_windows_gives_the_same_rows(self) -> None:
        if self.is_text:
            content = f"\ufeff{self.sample.text()}".replace("\n", "\r\n").encode()
            assert _rows(self._read(content).dataset) == _rows(self._read().dataset)

    def test_the_encoding_option_is_followed(self) -> None:
        if self.is_text:
            reading = self._read(self.sample.text().encode("utf-16"), encoding="utf-16")
            assert _rows(reading.dataset) == _rows(self._read().dataset)

    def test_claiming_never_fails(self) -> None:
        for content in _damaged(self.sample.content):
            self.reader.claims(Source("file", content))

    def test_a_damaged_file_gives_rows_or_an_input_error(self) -> None:
        for content in _damaged(self.sample.content):
            with suppress(InputError):
                self._read(content)


def _rows(dataset: Any) -> list[str]:
    """The rows as text; of a dataset that has none, only their number can be compared."""
    rows = range(len(dataset))
    return [dataset.row_text(row) if isinstance(dataset, HasRowText) else "" for row in rows]


def _damaged(content: bytes) -> Iterator[bytes]:
    rng = random.Random(0)
    yield b""
    for _ in range(30):
        place = rng.randrange(len(content))
        yield rng.randbytes(20)
        yield content[:place]
        yield content[:place] + rng.randbytes(1) + content[place + 1 :]
