import { mount } from 'svelte';
import App from './shell/App.svelte';
import { request } from './state/bridge';
import { Bench } from './state/bench.svelte';
import { obey } from './state/menu-commands';

const bench = new Bench(await request('catalogue'));
window.warpbench.onCommand((command) => obey(bench, command));
bench.restore(...(await Promise.all([request('state'), request('savedForm'), request('savedLayout')])));
mount(App, { target: document.body, props: { bench } });
