// Plotly, loaded on first use, and the look that all charts share.
import type { Config, Data, Layout } from 'plotly.js-dist';
import type { ChartFormat } from '../../common/exports';

export interface Figure {
  data: Data[];
  layout: Partial<Layout>;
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

/** Not ahead of the first chart: until Chromium has cached its code, it stalls the page for a second. */
async function load(): Promise<Plotly> {
  return (await import('plotly.js-dist')).default;
}

const latestStep = new WeakMap<HTMLElement, Promise<unknown>>();

/** Plotly finishes a drawing in later ticks, and fails if the chart changes or goes meanwhile. */
function inTurn<T>(element: HTMLElement, step: (plotly: Plotly) => T | Promise<T>): Promise<T> {
  const done = Promise.allSettled([latestStep.get(element)])
    .then(load)
    .then(step);
  latestStep.set(element, done);
  return done;
}

export async function draw(
  element: HTMLElement,
  title: string,
  { data, layout }: Figure,
  width: number,
  height: number,
  onzoom?: (range?: [number, number]) => void,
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
    const plot = await plotly.react(element, data, { ...shared, ...layout }, config);
    plot.removeAllListeners('plotly_relayout');
    plot.on('plotly_relayout', (change) => {
      const from: unknown = change['xaxis.range[0]'];
      const to: unknown = change['xaxis.range[1]'];
      if (typeof from === 'number' && typeof to === 'number') onzoom?.([from, to]);
    });
    plot.removeAllListeners('plotly_doubleclick');
    plot.on('plotly_doubleclick', () => onzoom?.());
    // Marks it as ready to export, under this name.
    element.dataset.chart = title;
  });
}

export async function erase(element: HTMLElement): Promise<void> {
  await inTurn(element, (plotly) => plotly.purge(element));
}

/** A data URL of the chart as it is on screen. */
export function chartImage(element: HTMLElement, format: ChartFormat): Promise<string> {
  const size = { width: element.clientWidth, height: element.clientHeight };
  return inTurn(element, (plotly) =>
    plotly.toImage(element, { format, ...size, scale: format === 'png' ? 2 : 1 }),
  );
}
