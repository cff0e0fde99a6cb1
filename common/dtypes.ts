export const arrayTypes = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
};

export type Dtype = keyof typeof arrayTypes;
export type NumberArray = InstanceType<(typeof arrayTypes)[Dtype]>;
export const dtypes = Object.keys(arrayTypes) as Dtype[];

/** Of a typed array. Anything else has none. */
export function dtypeOf(values: unknown): Dtype | undefined {
  return ArrayBuffer.isView(values) ? dtypes.find((dtype) => values instanceof arrayTypes[dtype]) : undefined;
}

/** Halves are float32 to the user and to JavaScript, but stay as they are in native memory. */
export type StoredDtype = Dtype | HalfDtype;
type HalfDtype = 'float16' | 'bfloat16';
export const storedDtypes: StoredDtype[] = [...dtypes, 'float16', 'bfloat16'];
export const isHalf = (dtype: StoredDtype): dtype is HalfDtype => dtype === 'float16' || dtype === 'bfloat16';

export const orders = ['row', 'column'] as const;
export type Order = (typeof orders)[number];

export function bytesPerElement(dtype: StoredDtype): number {
  return isHalf(dtype) ? 2 : arrayTypes[dtype].BYTES_PER_ELEMENT;
}
