import type { Data } from 'plotly.js-dist';
import { labelOf, laneOf, lanes, useOf, type Lane } from '../../common/time-split';
import { formatBytes, formatDuration, formatRate, timeUnitFor } from '../../common/units';
import type { RunRecord, Span } from '../../main/engine/record';
import { axis, colour, plain, type Figure } from '../charts/plotly';

export type TimeRange = Pick<Span, 'startMs' | 'endMs'>;

/** An allocation's bytes are not moved, so it has no rate. */
export function rateOf({ kind, bytes, startMs, endMs }: Span): string {
  return bytes > 0 && endMs > startMs && kind !== 'alloc' ? formatRate(bytes, endMs - startMs) : '';
}

function hoverText(span: Span): string {
  const amount = [span.bytes > 0 && formatBytes(span.bytes), rateOf(span)].filter(Boolean).join(' at ');
  const time = `${formatDuration(span.endMs - span.startMs)}, from ${formatDuration(span.startMs)}`;
  return [`<b>${plain(span.name)}</b>`, time, amount].filter(Boolean).join('<br>');
}

export function timelineFigure({ spans, totals, backend }: RunRecord, zoom?: TimeRange): Figure {
  const unit = timeUnitFor(totals.wallMs);
  const shownLanes: readonly Lane[] = backend === 'cpu' ? ['host', 'kernel'] : lanes;
  const { startMs, endMs } = zoom ?? { startMs: 0, endMs: totals.wallMs };
  const margin = (endMs - startMs) * (zoom ? 0.25 : 0.005);

  const data = [...new Set(spans.map(useOf))].flatMap((use): Data[] => {
    const own = spans.filter((span) => useOf(span) === use);
    const shared = {
      name: labelOf(use, backend),
      y: own.map((span) => shownLanes.indexOf(laneOf(span))),
      hovertext: own.map(hoverText),
      hoverinfo: 'text',
    } as const;
    const middles = own.map((span) => ((span.startMs + span.endMs) / 2) * unit.perMs);
    const color = colour(use);
    return [
      // A tick at each span's middle keeps one far thinner than a pixel visible, and easy to point at.
      {
        ...shared,
        type: 'scatter',
        mode: 'markers',
        x: middles,
        marker: { symbol: 'line-ns', size: 18, line: { color, width: 1.5 } },
      },
      {
        ...shared,
        type: 'bar',
        orientation: 'h',
        base: own.map((span) => span.startMs * unit.perMs),
        x: own.map((span) => (span.endMs - span.startMs) * unit.perMs),
        width: 0.6,
        marker: { color, line: { color: colour('page'), width: own.length > 200 ? 0 : 0.5 } },
      },
    ];
  });
  return {
    data,
    layout: {
      barmode: 'overlay',
      showlegend: false,
      margin: { l: 76, r: 20, t: 38, b: 44 },
      xaxis: {
        ...axis(`time (${unit.name})`),
        range: [(startMs - margin) * unit.perMs, (endMs + margin) * unit.perMs],
      },
      yaxis: {
        zeroline: false,
        tickmode: 'array',
        tickvals: shownLanes.map((_, index) => index),
        ticktext: shownLanes.map((lane) => `${labelOf(lane, backend)}  `),
        range: [shownLanes.length - 0.5, -0.5],
        fixedrange: true,
        showgrid: false,
      },
    },
  };
}
