// The engine as the benchmark and the scripts use it.
export { native } from '../core/native';
export { operationNamed, operations } from '../operations';
export { closeDataset, generateDataset, openDataset } from './datasets';
export { listDevices } from './devices';
export { dataWriter, writeRecord } from './exports';
export { runOperation } from './run';
export { spreadOf } from './timing';
