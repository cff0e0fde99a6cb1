// The values of --buffer, --expect and --save.
import { storedDtypes, type StoredDtype } from '../../common/dtypes';
import { inputError, quote } from '../../common/errors';

export type TypedBuffer = { name: string } & (
  { path: string; dtype?: StoredDtype } | { sides: string[]; dtype: StoredDtype }
);

const cNames: Record<string, string> = {
  half: 'float16',
  float: 'float32',
  double: 'float64',
  int: 'int32',
  unsigned: 'uint32',
};

function dtypeNamed(name: string): StoredDtype {
  const dtype = storedDtypes.find((each) => each === name.trim() || each === cNames[name.trim()]);
  if (!dtype)
    throw inputError(`${quote(name)} is not a type. These are: ${storedDtypes.join(', ')}.`, 'buffer');
  return dtype;
}

function splitAssignment(text: string, field: string, form: string): [name: string, value: string] {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !value) throw inputError(`${quote(text)} is not of the form ${form}.`, field);
  return [name.trim(), value];
}

export function parseBuffer(text: string): TypedBuffer {
  const [left, right] = splitAssignment(text, 'buffer', 'NAME=FILE or NAME=TYPE[ROWS]');
  const [, type, sides] = /^\s*(\w+)\s*\[([^[\]]*)\]\s*$/.exec(right) ?? [];
  if (type !== undefined && sides !== undefined) {
    if (sides.split(',').length > 2) throw inputError(`${left} may have one side or two.`, 'buffer');
    return { name: left, dtype: dtypeNamed(type), sides: sides.split(',') };
  }
  const [, name = '', wanted] = /^([^:]*)(?::(.*))?$/s.exec(left) ?? [];
  return { name, path: right, dtype: wanted === undefined ? undefined : dtypeNamed(wanted) };
}

/** The file of each buffer that `texts` name. */
export function filesByBuffer(texts: string[], buffers: TypedBuffer[], field: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const [name, path] of texts.map((text) => splitAssignment(text, field, 'NAME=FILE'))) {
    if (!buffers.some((buffer) => buffer.name === name))
      throw inputError(`There is no buffer ${quote(name)}.`, field);
    if (files.has(name)) throw inputError(`${name} is given twice.`, field);
    files.set(name, path);
  }
  return files;
}
