"""The rows of a CSV table, as spreadsheets save them and people edit them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..._support.errors import HogfaceError
from ..names import is_picture_name, mentions_picture
from ..text import LARGEST_NUMBER, number
from .columns import WANTED, Columns, columns_of, word
from .rows import Box

_SUMMARY = re.compile(r"(grand |sub-?)?totals?:?|sum|average|mean|count", re.IGNORECASE)
_THOUSANDS = r"-?(?:1\d|[1-9])\.\d{3}"  # 1.200 to 19.999, which could be so many pixels


class Table:
    """A table of boxes. Iterating gives each row's cells, and moves `line` and `part` along.

    `part` is the line of the latest header, of which there are several where files were joined.
    As text, a table is its current line, for `blame`.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        found = find_header(text)
        if found is None:
            first = max(islice(_lines(text), 10), key=_looks_like_header, default="").strip()
            raise HogfaceError(f"the header must have {WANTED}, and it is {first[:200]!r}")
        self._above, self._delimiter, self.columns = found
        self.line, self.part = self._above + 1, 0
        # Beside semicolons or tabs, 1.200 is a decimal only if some other number clearly is.
        decimal = rf'[;\t][ "]*(?!{_THOUSANDS}\b)-?\d*\.\d+[ "]*([;\t\n]|$)'
        self._points_unclear = self._delimiter in ";\t" and not re.search(decimal, text)

    def __str__(self) -> str:
        return f"line {self.line}"

    def __iter__(self) -> Iterator[list[str]]:
        names, image = self.columns.names, self.columns.of.get("image", 0)
        reader = _reader(islice(_lines(self._text), self._above, None), self._delimiter)
        header, extensions, last_name = [*map(word, names)], False, None
        while True:
            self.line = self._above + reader.line_num + 1
            try:
                if (row := next(reader, None)) is None:
                    return
            except csv.Error as error:
                raise HogfaceError(f'damaged CSV, or a " is never closed ({error})') from None
            if self._above + reader.line_num > self.line:
                self._check_quotes(row)
            cells = [cell.strip() for cell in row] + [""] * (len(names) - len(row))
            if cells[image] != last_name:  # most rows are of the same picture as the one above
                if [*map(word, cells[: len(names)])] == header:
                    self.part, last_name = self.line, None
                    continue
                if not any(cells) or self._is_remark(cells, extensions):
                    continue
                last_name = cells[image] or None
                extensions = extensions or is_picture_name(cells[image])
            if any(cells[len(names) :]):
                raise HogfaceError(f"more cells than the header; quote any {self._delimiter!r}")
            yield cells

    def box(self, cells: list[str]) -> Box | None:
        """The box in a row, unless all its cells are empty."""
        if not any(cells[index] for index in self.columns.box):
            return None
        return self.columns.to_box([self.number(cells, index) for index in self.columns.box])

    def cell(self, cells: list[str], role: str) -> str:
        """A row's cell of that role, which is empty if the table has no such column."""
        return cells[self.columns.of[role]] if role in self.columns.of else ""

    def label(self, cells: list[str]) -> str:
        """A row's class: its name, if the table has both that and its number."""
        label = self.cell(cells, "label")
        return (label.isdecimal() and self.cell(cells, "label name")) or label

    def number(self, cells: list[str], index: int) -> float:
        """The number in a cell, with a decimal point or comma."""
        cell, name = cells[index], self.columns.names[index]
        if self._points_unclear and index in self.columns.box and re.fullmatch(_THOUSANDS, cell):
            raise HogfaceError(
                f"{name} is {cell!r}, which could mean {cell.replace('.', '')} or about "
                f"{float(cell):.0f}: save the numbers without thousands separators"
            )
        try:
            if abs(value := float(cell)) < LARGEST_NUMBER:
                return value
        except ValueError:
            cell = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", cell)  # 1 200 or 1'200
            # 1,234 may be a thousand, except beside semicolons, which go with decimal commas.
            unclear = self._delimiter != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell)
            if not unclear and re.fullmatch(r"[-+]?\d*(\.\d{3})*,\d+([eE][-+]?\d+)?", cell):
                cell = cell.replace(".", "").replace(",", ".")
        return number(cell, name)

    def _check_quotes(self, row: list[str]) -> None:
        """A cell may run over several lines, but not over other rows."""
        for cell in row:
            rest = cell.partition("\n")[2]
            if rest.count(self._delimiter) >= 4 and not cell.lstrip().startswith(("{", "[")):
                raise HogfaceError('a " is opened here and not closed, so it swallows other rows')

    def _is_remark(self, cells: list[str], extensions: bool) -> bool:
        """Whether a row is a total, units or a footnote. Names so far may have had `extensions`."""
        name = self.cell(cells, "image")
        if is_picture_name(name):
            return False
        if _SUMMARY.fullmatch(name or cells[0]):
            return True
        if not name or (not self.columns.box and extensions):
            return not re.search(r"\d", "".join(cells))  # a row of units
        if not extensions or re.search(r"\.[A-Za-z]\w{1,3}$", name):
            return False
        if any(cells[index] for index in self.columns.box) or mentions_picture(name):
            raise HogfaceError(f"{name[:80]!r} is not a picture's name, as the others are")
        return True


def find_header(text: str) -> tuple[int, str, Columns] | None:
    """How many lines stand above the header, its delimiter, and its columns."""
    for index, line in enumerate(islice(_lines(text), 10)):
        for delimiter in ",;\t| ":
            with suppress(csv.Error):
                names = [name.strip() for name in next(_reader([line], delimiter), [])]
                if len(names) > 2 and (columns := columns_of(names)):
                    return index, delimiter, columns
    return None


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _reader(lines: Any, delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _looks_like_header(line: str) -> bool:
    return len(re.findall(r"[,;\t|]", line)) >= 2
