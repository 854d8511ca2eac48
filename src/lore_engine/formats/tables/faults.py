"""The problems of one table. A mistake in a row costs that row, and never the file."""

from lore_engine.model.problem import Problems

LEFT_OUT = "the row is left out"


def in_sheet(sheet: str) -> str:
    return f'in the sheet "{sheet}", ' if sheet else ""


class Faults(Problems):
    def __init__(self, file: Problems, sheet: str = "") -> None:
        super().__init__(file.source)
        self._file = file
        self.sheet = sheet
        self._where = in_sheet(sheet)
        self._pending: list[tuple[int, str]] = []
        self.count = 0

    def warn(self, line: int, message: str) -> None:
        self.count += 1
        self._file.warn(line, self._where + message)

    def error(self, line: int, message: str) -> None:
        """Held back until `settle` can say what became of the row."""
        self._pending.append((line, message))

    def settle(self, outcome: str) -> bool:
        """Reports the errors since the last call as warnings, and says whether there were any."""
        pending, self._pending = self._pending, []
        for line, message in pending:
            self.warn(line, f"{message} ({outcome})")
        return bool(pending)

    def refuse(self, line: int, message: str) -> None:
        """For a mistake in the header, which bears on every row."""
        self._file.error(line, self._where + message)
