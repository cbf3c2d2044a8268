"""Shows a run record. Nothing here runs or judges anything."""

from metricparity.record import RunRecord


class Run(RunRecord):
    """A run record that can show itself."""

    def to_markdown(self) -> str:
        from metricparity.render.comparison_reports import comparison_markdown
        from metricparity.render.markdown import markdown

        return comparison_markdown(self) if self.comparison else markdown(self)

    def to_text(self, detail: bool = False, width: int = 80) -> str:
        from metricparity.render.comparison_reports import comparison_text
        from metricparity.render.terminal import Terminal

        if self.comparison:
            return comparison_text(self, width).plain
        return Terminal(self, width).report(detail).plain

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __str__(self) -> str:
        return self.to_text()
