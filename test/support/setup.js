import fc from 'fast-check';
import { scratchFolder } from './files';

fc.configureGlobal({ seed: 20_260_101 });
process.env.WARPBENCH_HOME = scratchFolder().folder;
