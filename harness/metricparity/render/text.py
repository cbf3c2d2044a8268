"""Lays out lines for a terminal. Colour only repeats what the words say."""

import re

from rich.cells import cell_len, chop_cells
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CI_COMMAND = re.compile(r"^[^\S\n]*::|##(?:vso)?\[", re.MULTILINE)


def harmless(text: str) -> str:
    """Text from a file or a library, with the characters that steer a terminal spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def inert(text: str, escape: str = r"\x{:x}") -> str:
    """Escapes the last character of what GitHub's and Azure's runners take for a command."""
    return _CI_COMMAND.sub(lambda match: match[0][:-1] + escape.format(ord(match[0][-1])), text)


class Page:
    def __init__(self, width: int) -> None:
        self.width = width
        self.text = Text()

    def blank(self) -> None:
        self.text.append("\n")

    def verbatim(self, text: str, indent: int = 0, style: str = "") -> None:
        for line in harmless(text).split("\n"):
            self.text.append((" " * indent + inert(line)).rstrip() + "\n", style)

    def code(self, text: str, indent: int) -> None:
        """Without its empty lines."""
        self.verbatim("\n".join(filter(None, text.split("\n"))), indent)

    def heading(self, text: str, style: str = "bold") -> None:
        self.blank()
        self.wrapped(text, style=style)
        self.verbatim("-" * min(cell_len(harmless(text)), self.width))

    def wrapped(self, text: str, indent: int = 0, style: str = "", hanging: int = 0) -> None:
        for number, line in enumerate(self._wrap(text, self.width - indent - hanging)):
            self.verbatim(line, indent + hanging * bool(number), style)

    def sides(self, left: str, right: Text, indent: int = 0, style: str = "") -> None:
        """`left` flush left and `right` flush right: on one line if they fit."""
        lines = self._wrap(left, self.width - indent - 4)
        for number, line in enumerate(lines[:-1]):
            self.verbatim(line, indent + 4 * bool(number), style)
        last = " " * (indent + 4 * (len(lines) > 1)) + inert(lines[-1])
        plain = "\n" not in right.plain and inert(harmless(right.plain)) == right.plain
        if not plain or cell_len(last) + 2 + right.cell_len > self.width:
            self.verbatim(last, 0, style)
            last = ""
        if not plain or right.cell_len > self.width - indent - 4:
            self.wrapped(right.plain, indent + 4)
            return
        self.text.append(last, style)
        self.text.append(" " * (self.width - cell_len(last) - right.cell_len))
        right.rstrip()
        self.text.append_text(right)
        self.blank()

    @staticmethod
    def _wrap(text: str, width: int) -> list[str]:
        lines = [""]
        for word in harmless(text).split():
            for piece in chop_cells(word, width):
                if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(piece) > width:
                    lines.append("")
                lines[-1] += f" {piece}" if lines[-1] else piece
        return lines
