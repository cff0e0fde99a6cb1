import type { Data } from 'plotly.js-dist';
import type { Chart, Series } from '../../main/core/chart';
import { axis, colour, plain, type Figure } from '../charts/plotly';

function tracesOf(series: Series): Data[] {
  const color = colour(series.role === 'answer' ? 'accent' : 'host');
  const shared = {
    type: 'scatter',
    name: plain(series.name),
    x: series.x,
    hoverinfo: 'x+y',
    line: { color, width: 1.5 },
  } as const;
  if (series.kind === 'band') {
    const edge = { ...shared, mode: 'lines', line: { color, width: 1 }, legendgroup: shared.name } as const;
    return [
      { ...edge, y: series.low, showlegend: false },
      { ...edge, y: series.high, fill: 'tonexty', fillcolor: `${color}55` },
    ];
  }
  if (series.kind === 'bars') return [{ ...shared, type: 'bar', y: series.y, marker: { color } }];
  if (series.kind === 'steps') return [{ ...shared, mode: 'lines+markers', y: series.y }];
  if (series.kind === 'line') return [{ ...shared, mode: 'lines', y: series.y }];
  const size = series.x.length > 200 ? 3 : series.x.length > 20 ? 5 : 8;
  return [
    {
      ...shared,
      mode: 'markers',
      y: series.y,
      marker: { color, size, symbol: series.role === 'answer' ? 'diamond' : 'circle' },
    },
  ];
}

/** Keeps the ticks of a short axis of indices on whole numbers. */
function wholeTicks(chart: Chart): { dtick?: number; hoverformat: string } {
  const isShort = chart.series.every(({ x }) => x.every((value) => (value ?? 0) < 12));
  return { hoverformat: ',d', ...(isShort && { dtick: 1 }) };
}

export function chartFigure(chart: Chart): Figure {
  const showlegend = chart.series.length > 1 || chart.series[0]?.kind === 'band';
  return {
    data: chart.series.flatMap(tracesOf),
    layout: {
      xaxis: { ...axis(chart.x.title), ...(chart.x.whole && wholeTicks(chart)) },
      yaxis: {
        ...axis(chart.y.title),
        ...(chart.y.logarithmic && { type: 'log', exponentformat: 'power', minexponent: 1 }),
        ...(chart.equalAxes && { scaleanchor: 'x' }),
      },
      bargap: 0.08,
      margin: { l: 56, r: 20, t: showlegend ? 52 : 36, b: 40 },
      showlegend,
    },
  };
}
