"""What the coders of `krimp` and `slim` have in common."""

from collections.abc import Iterator
from dataclasses import dataclass

from mdlframe.data.transactions import Transactions
from mdlframe.protocols import Elimination
from mdlframe_krimp.noise import AnyTable, with_noise
from mdlframe_krimp.table import CodeTable


@dataclass(frozen=True)
class TableCoder:
    sanitize: bool
    whole_rows: int

    def reported(self, table: AnyTable, part: Transactions) -> AnyTable:
        """Unless they are to be set apart, freak rows are sought in the whole database only."""
        if self.sanitize or part.total_weight == self.whole_rows:
            return with_noise(table, part, self.sanitize)
        return table

    def eliminations(self, data: Transactions, model: CodeTable, k: int) -> Iterator[Elimination]:
        from mdlframe_krimp.eliminations import eliminations

        return eliminations(data, model, k)
