// The engine as the benchmark and the scripts use it.
export { adviceOn, optionsAfter } from '../../common/lab/advice';
export { native } from '../core/native';
export { npyHeader } from '../formats/npy/header';
export { arrayAsNpy } from '../formats/npy/write';
export { operationNamed, operations } from '../operations';
export { closeDataset, generateDataset, openDataset } from './datasets';
export { listDevices } from './devices';
export { dataWriter, writeRecord } from './exports';
export { runSweep, searchGeometries } from './lab/sweep';
export { planRun } from './plan';
export { dataPage } from './pages';
export { runOperation } from './run';
export { spreadOf } from './timing';
