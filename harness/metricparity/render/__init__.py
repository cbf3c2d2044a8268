"""Shows a run record. Nothing here runs or judges anything."""

from metricparity.record import RunRecord


class Run(RunRecord):
    """A run record that can show itself."""

    def to_markdown(self) -> str:
        from metricparity.render.reports import report_of

        return report_of(self).markdown()

    def to_html(self) -> str:
        """The interactive matrix, as one page that works offline."""
        from metricparity.render.reports import report_of

        return report_of(self).html()

    def to_text(self, detail: bool = False, width: int = 80) -> str:
        from metricparity.render.reports import report_of

        return report_of(self, detail=detail).text(width).plain

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __str__(self) -> str:
        return self.to_text()
