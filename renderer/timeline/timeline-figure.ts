import type { Data, Shape } from 'plotly.js-dist';
import { stageLabels } from '../../common/job-split';
import { nameOfRun } from '../../common/lab/comparison';
import { isOnHost, tracksOf, workOf, type Track } from '../../common/profile/tracks';
import { labelOf, laneOf, lanes, useOf, uses, type Lane, type TimeRange } from '../../common/time-split';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatRate,
  timeUnitFor,
  type TimeUnit,
} from '../../common/units';
import { isProfile, type RunRecord, type Span } from '../../common/records/run-record';
import { axis, colour, plain, type Figure } from '../charts/plotly';
import { barsFor, type Bar, type Interval } from './bars';
import { colourNameOf } from './job-colours';

/** The bars of one colour, for each row of the chart. */
interface Layer {
  label: string;
  colourName: string;
  byRow: Interval[][];
}

/** A timeline's content, which is sorted once and then drawn at any zoom. */
export interface Lanes {
  rows: string[];
  /** Later ones lie on top. */
  layers: Layer[];
  lengthMs: number;
  /** If there are two runs, how many of the rows are the first one's. */
  firstRunRows?: number;
  /** For a profile, whose bars carry their names: the full name of each kernel. */
  fullNames?: Map<string, string | undefined>;
}

/** An allocation's bytes are not moved, so it has no rate. */
export function rateOf({ kind, bytes, startMs, endMs }: Interval): string {
  return bytes > 0 && endMs > startMs && kind !== 'alloc' ? formatRate(bytes, endMs - startMs) : '';
}

/** In a few lines, since a tooltip of Plotly's does not wrap. */
function wrapped(text = ''): string {
  const lines = text.match(/.{1,80}/g) ?? [];
  return lines.slice(0, 6).map(plain).join('<br>') + (lines.length > 6 ? '…' : '');
}

function hoverText(bar: Bar, { fullNames }: Lanes): string {
  const { name, count, busyMs, bytes, startMs, endMs } = bar;
  const time = `${formatDuration(endMs - startMs)}, from ${formatDuration(startMs)}`;
  if (count > 1)
    return `<b>${plain(name)} and ${formatCount(count - 1)} more</b><br>${formatDuration(busyMs)} of ${time}<br>Zoom in for each`;
  const amount = [bytes > 0 && formatBytes(bytes), rateOf(bar)].filter(Boolean).join(' at ');
  return [`<b>${plain(name)}</b>`, time, amount, wrapped(fullNames?.get(name))].filter(Boolean).join('<br>');
}

/** With room around it. */
export function framed({ startMs, endMs }: TimeRange, share: number): TimeRange {
  return { startMs: startMs - (endMs - startMs) * share, endMs: endMs + (endMs - startMs) * share };
}

/** Where spans share a row, the one that the time is counted for lies on top. */
function layersOf(rows: Span[][], backend: RunRecord['backend']): Layer[] {
  return uses
    .toReversed()
    .map((use) => ({
      label: labelOf(use, backend),
      colourName: use,
      byRow: rows.map((spans) =>
        spans.filter((span) => useOf(span) === use).sort((a, b) => a.startMs - b.startMs),
      ),
    }))
    .filter(({ byRow }) => byRow.some((spans) => spans.length > 0));
}

export const wholeOf = ({ lengthMs }: Lanes): TimeRange => framed({ startMs: 0, endMs: lengthMs }, 0.005);

/** The unit suits the range on show, but not so small a one that the ticks of a late range get long. */
export function unitOf(lanes: Lanes, zoom = wholeOf(lanes)): TimeUnit {
  return timeUnitFor(Math.min(lanes.lengthMs, Math.max(Math.abs(zoom.startMs), zoom.endMs)));
}

/** As much of its name as fits in a chart of the usual width. */
function labelFor({ name, count, startMs, endMs }: Bar, view: TimeRange): string {
  const room = Math.floor((110 * (endMs - startMs)) / (view.endMs - view.startMs));
  if (count > 1 || room < 5) return '';
  return plain(name.length > room ? `${name.slice(0, room - 1)}…` : name);
}

function tracesOf(
  { label, colourName, byRow }: Layer,
  lanes: Lanes,
  view: TimeRange,
  { perMs }: TimeUnit,
): Data[] {
  const bars = byRow.flatMap((spans, row) => barsFor(spans, view).map((bar) => ({ ...bar, row })));
  const thin = bars.filter(({ startMs, endMs }) => endMs - startMs < (view.endMs - view.startMs) / 200);
  const color = colour(colourName);
  const sharedBy = (own: typeof bars) =>
    ({
      name: label,
      y: own.map(({ row }) => row),
      hovertext: own.map((bar) => hoverText(bar, lanes)),
      hoverinfo: 'text',
    }) as const;
  return [
    // A tick keeps a span that is far thinner than a pixel visible, and easy to point at.
    {
      ...sharedBy(thin),
      type: 'scatter',
      mode: 'markers',
      showlegend: false,
      x: thin.map(({ startMs, endMs }) => ((startMs + endMs) / 2) * perMs),
      marker: { symbol: 'line-ns', size: 14, line: { color, width: 1.5 } },
    },
    {
      ...sharedBy(bars),
      type: 'bar',
      orientation: 'h',
      base: bars.map(({ startMs }) => startMs * perMs),
      x: bars.map(({ startMs, endMs }) => (endMs - startMs) * perMs),
      width: 0.6,
      ...(lanes.fullNames && {
        text: bars.map((bar) => labelFor(bar, view)),
        textposition: 'inside',
        insidetextanchor: 'middle',
        textangle: 0,
        textfont: { size: 11, color: '#000' },
      }),
      marker: {
        color,
        // A joined bar is paler the more of it is idle.
        opacity: bars.map((bar) =>
          bar.count > 1 ? Math.min(1, 0.3 + (0.7 * bar.busyMs) / (bar.endMs - bar.startMs)) : 1,
        ),
        line: { color: colour('page'), width: bars.some(({ count }) => count > 1) ? 0 : 0.5 },
      },
    },
  ];
}

/** A bar for each interval, in rows from the top. */
export function lanesFigure(lanes: Lanes, zoom?: TimeRange, selection?: TimeRange): Figure {
  const { rows, layers, firstRunRows } = lanes;
  const [view, unit] = [zoom ?? wholeOf(lanes), unitOf(lanes, zoom)];
  const shapes: Partial<Shape>[] = [];
  if (firstRunRows)
    shapes.push({
      ...{ type: 'line', xref: 'paper', x0: 0, x1: 1, y0: firstRunRows - 0.5, y1: firstRunRows - 0.5 },
      line: { color: colour('edge'), width: 1 },
    });
  if (selection)
    shapes.push({
      ...{ type: 'rect', yref: 'paper', y0: 0, y1: 1, fillcolor: `${colour('accent')}22` },
      x0: selection.startMs * unit.perMs,
      x1: selection.endMs * unit.perMs,
      line: { color: colour('accent'), width: 1 },
    });
  return {
    data: layers.flatMap((layer) => tracesOf(layer, lanes, view, unit)),
    layout: {
      shapes,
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
        tickvals: rows.map((_, index) => index),
        ticktext: rows.map((label) => `${plain(label)}  `),
        range: [rows.length - 0.5, -0.5],
        fixedrange: true,
        automargin: true,
        showgrid: false,
      },
    },
  };
}

const legendOf = (runs: RunRecord[]): RunRecord['backend'] =>
  runs.some(({ backend }) => backend === 'cuda') ? 'cuda' : 'cpu';

const mostTracks = 32;

/** A profile's last row takes all streams that would not fit. */
function rowsOfRun(run: RunRecord): Track[] {
  if (isProfile(run)) {
    const tracks = tracksOf(run);
    const rest = tracks.length > mostTracks ? tracks.splice(mostTracks - 1) : [];
    const spans = rest.flatMap((track) => ('spans' in track ? track.spans : []));
    return rest.length > 0 ? [...tracks, { label: `${formatCount(rest.length)} more`, spans }] : tracks;
  }
  const shown: readonly Lane[] = run.backend === 'cpu' ? ['host', 'kernel'] : lanes;
  return shown.map((lane) => ({
    label: labelOf(lane, run.backend),
    spans: run.spans.filter((span) => laneOf(span) === lane),
  }));
}

/** One run, or with `names` several, one above the other. */
export function runLanes(runs: RunRecord[], names: string[] = []): Lanes {
  const rows = runs.flatMap((record, run) =>
    rowsOfRun(record).map((track) => ({
      ...track,
      run,
      label: [names[run], track.label].filter(Boolean).join(': '),
    })),
  );
  const ranges = rows.map((row) =>
    'ranges' in row ? row.ranges.map((range) => ({ ...range, bytes: 0 })) : [],
  );
  const kernels = runs.filter(isProfile).flatMap((run) => run.kernels);
  return {
    rows: rows.map(({ label }) => label),
    layers: [
      ...(ranges.some(({ length }) => length > 0)
        ? [{ label: 'ranges', colourName: 'summarise', byRow: ranges }]
        : []),
      ...layersOf(
        rows.map((row) => ('spans' in row ? row.spans : [])),
        legendOf(runs),
      ),
    ],
    fullNames: runs.some(isProfile)
      ? new Map(kernels.map(({ name, fullName }) => [name, fullName]))
      : undefined,
    lengthMs: Math.max(...runs.map(({ totals }) => totals.wallMs)),
    firstRunRows: runs.length > 1 ? rows.filter(({ run }) => run === 0).length : undefined,
  };
}

/** A row for each kind of stage, in the order in which they began. */
export function jobLanes({ stages = [], totals }: RunRecord): Lanes {
  const names = [...new Set(stages.map(({ name }) => name))];
  const layers = names.map((name): Layer => {
    const own = stages
      .filter((stage) => stage.name === name)
      .map((stage) => ({ ...stage, name: stageLabels[name] }));
    return {
      label: stageLabels[name],
      colourName: colourNameOf(name),
      byRow: names.map((row) => (row === name ? own : [])),
    };
  });
  return { rows: layers.map(({ label }) => label), layers, lengthMs: totals.jobMs ?? 0 };
}

function onGpuAlone(run: RunRecord): RunRecord {
  return run.profile ? workOf({ ...run, spans: run.spans.filter((span) => !isOnHost(span)) }) : run;
}

export function comparisonFigure(records: RunRecord[]): Figure {
  const runs = records.map(onGpuAlone);
  const { data, layout } = lanesFigure({
    rows: runs.map((run, at) => `${String(at + 1)}. ${nameOfRun(run)}`),
    layers: layersOf(
      runs.map(({ spans }) => spans),
      legendOf(runs),
    ),
    lengthMs: Math.max(...runs.map(({ totals }) => totals.wallMs)),
  });
  return { data, layout: { ...layout, showlegend: true, margin: { ...layout.margin, t: 56 } } };
}
