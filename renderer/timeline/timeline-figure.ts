import type { Data } from 'plotly.js-dist';
import { labelOf, laneOf, lanes, useOf, type Lane } from '../../common/time-split';
import { formatBytes, formatCount, formatDuration, formatRate, timeUnitFor } from '../../common/units';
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

const mostDrawn = 600;

/** The spans of one use that are in view. Where they are too many to tell apart, neighbours become one. */
function spansToDraw(spans: Span[], { startMs, endMs }: TimeRange): Span[] {
  const visible = spans.filter((span) => span.endMs >= startMs && span.startMs <= endMs);
  if (visible.length <= mostDrawn) return visible;
  const grain = (endMs - startMs) / mostDrawn;
  return [...Map.groupBy(visible, (span) => Math.floor(span.startMs / grain)).values()].flatMap(
    ([first, ...others]) => {
      if (!first || others.length === 0) return first ?? [];
      const name = `${first.name} and ${formatCount(others.length)} more. Zoom in for each`;
      return {
        ...first,
        name,
        bytes: 0,
        endMs: others.reduce((end, span) => Math.max(end, span.endMs), first.endMs),
      };
    },
  );
}

/** With room around it. */
export function framed({ startMs, endMs }: TimeRange, share: number): TimeRange {
  return { startMs: startMs - (endMs - startMs) * share, endMs: endMs + (endMs - startMs) * share };
}

export function timelineFigure({ spans, totals, backend }: RunRecord, zoom?: TimeRange): Figure {
  const unit = timeUnitFor(totals.wallMs);
  const shownLanes: readonly Lane[] = backend === 'cpu' ? ['host', 'kernel'] : lanes;
  const view = zoom ?? framed({ startMs: 0, endMs: totals.wallMs }, 0.005);

  const data = [...new Set(spans.map(useOf))].flatMap((use): Data[] => {
    const own = spansToDraw(
      spans.filter((span) => useOf(span) === use),
      view,
    );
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
        range: [view.startMs * unit.perMs, view.endMs * unit.perMs],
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
