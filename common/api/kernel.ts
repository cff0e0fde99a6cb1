// Running a user's own kernel, with no host code of theirs.
import type { StoredDtype } from '../dtypes';
import type { FormValues } from '../fields';
import type { OpenData } from './data';

/** Device memory that the launch lines see as `name`, `name_rows` and `name_columns`. */
export type KernelBuffer = {
  name: string;
  /** The number of open data that it must equal afterwards. */
  expected?: number;
  /** Whether its contents afterwards are wanted. */
  isSaved?: boolean;
} & (
  | { data: number; dtype?: StoredDtype }
  /** Zeros. Each side is a product of numbers and the sides of earlier buffers, such as "2*data_rows". */
  | { sides: string[]; dtype: StoredDtype }
);

export interface KernelRequest {
  /** A .cu file, and the folder that its path and the nvcc flags start from. */
  source: { path: string; folder: string };
  buffers: KernelBuffer[];
  /** Host C++. */
  launch: string;
  /** The options of common/options/kernel-options.ts, as they were typed. */
  given: FormValues;
}

/** The saved buffers by their names. They are open data, until they are closed. */
export type KernelOutputs = Record<string, OpenData>;
