// The engine's insides, for the benchmark and the scripts. Front ends use local-engine.ts.
export { adviceOn, optionsAfter } from '../../common/lab/advice';
export { parseRecord } from '../../common/records/parse-record';
export { native } from '../core/native';
export { readCells, readColumn } from '../core/table';
export { npyHeader } from '../formats/npy/header';
export { arrayAsNpy } from '../formats/write/npy';
export { tableWriter } from '../formats/write/table-writer';
export { writeFile } from '../formats/write/write-file';
export { operationNamed, operations } from '../operations';
export { writeRecord } from '../records/record-file';
export { listDevices } from './devices/devices';
export { closeDataset, generateDataset, openDataset } from './input/datasets';
export { runSweep, searchGeometries } from './lab/sweep';
export { LocalEngine } from './local-engine';
export { dataWriter } from './output/data-writer';
// `planRun` is the name that it was released under.
export { dryRun, dryRun as planRun } from './run/dry-run';
export { runOperation } from './run/run';
export { spreadOf } from './run/timing';
export { tunedGeometries } from './run/tuned-geometries';
export { dataPage } from './tables/pages';
