"""A series of figures as PowerPoint's own bar chart, which can be edited there."""

from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.util import Pt

from engine.exports.deck.master import BODY
from engine.exports.document.charts import Chart


def add_chart(page: Any, chart: Chart) -> None:
    data = CategoryChartData()
    data.categories = [as_text(point.label) for point in chart.points]
    data.add_series(as_text(chart.title), [point.value for point in chart.points])
    drawn = page.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *map(Pt, BODY), data).chart
    size = Pt(16 if len(chart.points) <= 12 else 10)
    drawn.has_title, drawn.has_legend, drawn.font.size = False, False, size
    labels, values, bars = drawn.category_axis, drawn.value_axis, drawn.plots[0]
    labels.reverse_order, labels.major_tick_mark = True, XL_TICK_MARK.NONE
    labels.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    values.visible = values.has_major_gridlines = False
    # From zero, with room for the label at the end of the longest bar.
    values.minimum_scale = 1.25 * min(0, *(point.value for point in chart.points))
    values.maximum_scale = 1.25 * max(0, *(point.value for point in chart.points))
    bars.gap_width, bars.vary_by_categories, bars.series[0].invert_if_negative = 70, False, False
    for bar, point in zip(bars.series[0].points, chart.points, strict=True):
        run = bar.data_label.text_frame.paragraphs[0].add_run()
        run.text, run.font.size = f"{point.text} " + "".join(f"[{cite.text}]" for cite in point.cites), size
        bar.data_label.position = XL_LABEL_POSITION.OUTSIDE_END


def as_text(label: str) -> str:
    """Puts an invisible character before a label that the chart's workbook would take for a formula."""
    return f"\u2060{label}" if label.startswith(("=", "{=")) else label
