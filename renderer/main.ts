import { mount } from 'svelte';
import App from './shell/App.svelte';
import { request } from './state/bridge';
import { Bench } from './state/bench.svelte';

const bench = new Bench(await request('catalogue'));
bench.receive(await request('state'));
const saved = await request('savedForm');
if (saved) bench.restore(saved);
mount(App, { target: document.body, props: { bench } });
