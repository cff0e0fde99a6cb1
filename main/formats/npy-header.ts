// The header of NumPy's .npy format: magic, version, length, and a Python dictionary.
import { bytesPerElement, dtypes, type Dtype } from '../core/dtypes';
import { inputError, quote } from '../core/errors';
import type { StoredArray } from './array';
import type { Source } from './source';

export const npyMagic = Buffer.from('\x93NUMPY', 'latin1');

/** "f4" for float32. */
export function typeCodeOf(dtype: Dtype): string {
  return `${dtype.charAt(0)}${String(bytesPerElement(dtype))}`;
}

const unsupportedKinds: Record<string, string> = {
  O: 'pickled Python objects',
  c: 'complex numbers',
  U: 'text',
  S: 'text',
  M: 'dates',
  m: 'durations',
};

function dtypeOf(code: string, name: string): Dtype {
  const dtype = code === 'b1' ? 'uint8' : dtypes.find((each) => typeCodeOf(each) === code);
  if (dtype) return dtype;
  const kind =
    code === 'f2' ? 'float16 values' : (unsupportedKinds[code.charAt(0)] ?? `values of type ${quote(code)}`);
  throw inputError(
    `${name} holds ${kind}, which Warpbench does not read. Save it as real numbers, such as a.astype("float64").`,
  );
}

export function parseNpyHeader({ head, name, bytes }: Source): StoredArray {
  const truncated = inputError(`${name} is truncated: it ends inside its .npy header.`);
  const damaged = inputError(`${name} has a damaged .npy header.`);
  if (head.length < 12) throw truncated;
  const version = head.readUInt8(6);
  if (version < 1 || version > 3)
    throw inputError(`${name} is .npy version ${String(version)}. Warpbench reads 1 to 3.`);
  const start = version === 1 ? 10 : 12;
  const offset = start + head.readUIntLE(8, start - 8);
  if (offset > bytes) throw truncated;
  if (offset > head.length) throw inputError(`${name} has a .npy header of over 64 KiB.`);

  const header = head.toString('latin1', start, offset);
  if (/['"]descr['"]\s*:\s*\[/.test(header)) {
    throw inputError(
      `${name} is a record array, which Warpbench does not read. Convert it with numpy.lib.recfunctions.structured_to_unstructured.`,
    );
  }
  const [, byteOrder, code] = /['"]descr['"]\s*:\s*['"]([<>|=])([^'"]+)['"]/.exec(header) ?? [];
  const fortran = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header)?.[1];
  const sides = /['"]shape['"]\s*:\s*\(((?:\s*\d+L?\s*,)*(?:\s*\d+L?)?\s*)\)/.exec(header)?.[1];
  if (code === undefined || fortran === undefined || sides === undefined) throw damaged;
  return {
    shape: (sides.match(/\d+/g) ?? []).map(Number),
    dtype: dtypeOf(code, name),
    order: fortran === 'True' ? 'column' : 'row',
    offset,
    bigEndian: byteOrder === '>',
  };
}

/** `descr` is a Python literal, in ASCII. */
export function npyHeader(descr: string, shape: number[], fortranOrder: boolean): Buffer {
  const sides = shape.join(', ') + (shape.length === 1 ? ',' : '');
  const text = `{'descr': ${descr}, 'fortran_order': ${fortranOrder ? 'True' : 'False'}, 'shape': (${sides}), }`;
  // Padded so that the data starts on a 64-byte boundary.
  const header = Buffer.alloc(Math.ceil((10 + text.length + 1) / 64) * 64, ' ');
  header.set([...npyMagic, 1, 0]);
  header.writeUInt16LE(header.length - 10, 8);
  header.write(text, 10, 'latin1');
  header.write('\n', header.length - 1);
  return header;
}
