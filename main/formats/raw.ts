import { countOf, formatCount, formatShape } from '../../common/units';
import type { Contents } from '../core/dataset';
import { bytesPerElement } from '../core/dtypes';
import { inputError } from '../core/errors';
import type { Control } from '../core/native';
import { mapArray, productOf } from './array';
import type { RawOptions } from './read-options';
import type { Source } from './source';

export async function readRaw(source: Source, options: RawOptions, control: Control): Promise<Contents> {
  const { dtype, shape: given, offset = 0 } = options;
  const size = `${source.name} has ${countOf(source.bytes, 'byte')}`;
  if (!dtype || !given) {
    const missing = [!dtype && 'type', !given && 'shape'].filter(Boolean).join(' and ');
    throw inputError(
      `${size} of binary data with no header. Give its ${missing}.`,
      dtype ? 'shape' : 'dtype',
    );
  }
  if (offset >= source.bytes) throw inputError(`${size}, so nothing follows the offset.`, 'offset');

  const available = source.bytes - offset;
  const has = offset > 0 ? `${size}, ${countOf(available, 'byte')} after the offset` : size;
  const known = given.filter((side) => side > 0);
  const knownBytes = productOf(known) * bytesPerElement(dtype);
  if (known.length === given.length && knownBytes !== available) {
    throw inputError(
      `${has}, but ${formatShape(given)} values of ${dtype} take ${countOf(knownBytes, 'byte')}.`,
      'shape',
    );
  }
  if (available % knownBytes !== 0) {
    throw inputError(
      `${has}, which is no multiple of the ${countOf(knownBytes, 'byte')} that ${formatCount(productOf(known))} values of ${dtype} take.`,
      'shape',
    );
  }
  const shape = given.map((side) => (side > 0 ? side : available / knownBytes));
  const array = { shape, dtype, order: options.order ?? 'row', offset, bigEndian: options.endian === 'big' };
  return mapArray(source, 'raw', array, control);
}
