// Plotly, loaded on first use, and the look that all charts share.
import type { Config, Data, Layout, PlotlyHTMLElement } from 'plotly.js-dist';
import type { ChartFormat } from '../../common/exports';

export interface Figure {
  data: Data[];
  layout: Partial<Layout>;
  config?: Partial<Config>;
}

/** The point that was clicked, with the range that each axis shows. */
export type Click = Record<'x' | 'y', { value: number; span: number }>;

export interface PlotEvents {
  /** The x axis now shows this range, or with no range all of it again. */
  zoom?: (range?: [number, number]) => void;
  select?: (range: [number, number]) => void;
  click?: (click: Click) => void;
}

/** The value of a colour in theme.css. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Plotly reads labels as markup, links included. Text from a file must stay text. */
export function plain(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function axis(title: string): NonNullable<Layout['xaxis']> {
  return {
    title: { text: plain(title), standoff: 8, font: { size: 11.5, color: colour('muted') } },
    gridcolor: colour('line'),
    linecolor: colour('edge'),
    zeroline: false,
    ticklabelstandoff: 3,
    automargin: true,
    exponentformat: 'e',
    minexponent: 9,
    separatethousands: true,
  };
}

const config: Partial<Config> = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: 'reset',
};

type Plotly = (typeof import('plotly.js-dist'))['default'];

// Each import() waits for a task of its own, and the mouse may go first. A drag that begins between a change of the
// drag mode and its drawing is lost.
let loading: Promise<Plotly> | undefined;

/** Not when the window opens: until Chromium has cached its code, it stalls the page for a second. */
export function loadPlotly(): Promise<Plotly> {
  return (loading ??= import('plotly.js-dist').then((module) => module.default));
}

const latestStep = new WeakMap<HTMLElement, Promise<unknown>>();

/** Plotly finishes a drawing in later ticks, and fails if the chart changes or goes meanwhile. */
function inTurn<T>(element: HTMLElement, step: (plotly: Plotly) => T | Promise<T>): Promise<T> {
  const done = Promise.allSettled([latestStep.get(element)])
    .then(loadPlotly)
    .then(step);
  latestStep.set(element, done);
  return done;
}

/** Plotly lets a legend above the plot wrap upwards into the title, so its lines are counted here. */
function withRoomForLegend({ data, layout }: Figure, width: number): Partial<Layout> {
  if (!layout.showlegend || layout.legend) return layout;
  const names = (data as { name?: string; showlegend?: boolean; type?: string }[]).flatMap(
    ({ name = '', showlegend = true, type }) => (showlegend && type !== 'heatmap' ? [name] : []),
  );
  const { l: left = 0, t: top = 0 } = layout.margin ?? {};
  const needed = names.reduce((sum, name) => sum + 6.2 * name.length + 45, 0);
  const lines = Math.min(names.length, Math.ceil(needed / (width - left - 20)));
  return { ...layout, margin: { ...layout.margin, t: top + 19 * (lines - 1) } };
}

function listen(plot: PlotlyHTMLElement, events: () => PlotEvents | undefined): void {
  plot.on('plotly_relayout', (change) => {
    const from: unknown = change['xaxis.range[0]'];
    const to: unknown = change['xaxis.range[1]'];
    if (typeof from === 'number' && typeof to === 'number') events()?.zoom?.([from, to]);
  });
  plot.on('plotly_doubleclick', () => events()?.zoom?.());
  plot.on('plotly_selected', (selection?: { range?: { x: number[] } }) => {
    const [from, to] = selection?.range?.x ?? [];
    if (from !== undefined && to !== undefined) events()?.select?.([from, to]);
  });
  plot.on('plotly_click', ({ points: [point] }) => {
    const along = (value: unknown, range: unknown[] = []): Click['x'] => ({
      value: Number(value),
      span: Math.abs(Number(range[1]) - Number(range[0])),
    });
    if (point)
      events()?.click?.({ x: along(point.x, point.xaxis.range), y: along(point.y, point.yaxis.range) });
  });
}

export async function draw(
  element: HTMLElement,
  title: string,
  { data, layout, config: ownConfig }: Figure,
  width: number,
  height: number,
  events: () => PlotEvents | undefined = () => undefined,
): Promise<void> {
  const font = { family: getComputedStyle(element).fontFamily, size: 11.5, color: colour('text') };
  const shared: Partial<Layout> = {
    width,
    height,
    font,
    title: {
      text: plain(title),
      x: 0,
      xref: 'container',
      pad: { l: 14, t: 12 },
      y: 1,
      yanchor: 'top',
      font: { size: 12.5, weight: 600 },
    },
    paper_bgcolor: colour('page'),
    plot_bgcolor: colour('page'),
    legend: { orientation: 'h', x: 0, y: 1, yanchor: 'bottom' },
    hovermode: 'closest',
    hoverlabel: { bgcolor: colour('panel'), bordercolor: colour('edge'), font, align: 'left' },
  };
  await inTurn(element, async (plotly) => {
    if (!element.isConnected) return;
    const plot = await plotly.react(
      element,
      data,
      { ...shared, ...withRoomForLegend({ data, layout }, width) },
      { ...config, ...ownConfig },
    );
    if (element.dataset.chart === undefined) listen(plot, events);
    element.dataset.chart = title;
  });
}

export async function erase(element: HTMLElement): Promise<void> {
  await inTurn(element, (plotly) => plotly.purge(element));
}

// A saved chart is read without the window around it, so it has a size of its own, whatever its pane's was.
const savedSize = { width: 960, height: 600 };

/** A data URL of the chart at its present zoom, with a caption under its title, and a legend. */
export function chartImage(element: HTMLElement, caption: string, format: ChartFormat): Promise<string> {
  return inTurn(element, (plotly) => {
    const { data, layout } = element as PlotlyHTMLElement;
    const subtitle = {
      text: plain(caption).replaceAll('\n', '<br>'),
      font: { size: 12, color: colour('muted') },
    };
    const alone: Partial<Layout> = {
      ...layout,
      title: { ...layout.title, font: { size: 16, weight: 600 }, pad: { l: 16, t: 18 }, subtitle },
      showlegend: true,
      legend: { orientation: 'h', x: 0, y: 1.01, yanchor: 'bottom' },
      margin: { l: 72, r: 32, t: 80 + 16 * caption.split('\n').length, b: 60 },
    };
    return plotly.toImage({ data, layout: alone }, { format, ...savedSize, scale: format === 'png' ? 2 : 1 });
  });
}
