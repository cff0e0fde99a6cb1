// The engine as the benchmark and the scripts use it.
export { native } from '../core/native';
export { npyHeader } from '../formats/npy-header';
export { operationNamed, operations } from '../operations';
export { closeDataset, generateDataset, openDataset } from './datasets';
export { listDevices } from './devices';
export { dataWriter, writeRecord } from './exports';
export { planRun, runOperation } from './run';
export { spreadOf } from './timing';
