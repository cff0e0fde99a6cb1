import { readFile } from 'node:fs/promises';
import { formatBytes } from '../../common/units';
import { inputError } from '../core/errors';
import { openSource } from '../formats/source';
import { parseRecord, type RunRecord } from './record';

const largestRecord = 128 << 20;

export function isRecordPath(path: string): boolean {
  return path.toLowerCase().endsWith('.json');
}

export async function readRecord(path: string): Promise<RunRecord> {
  const { name, bytes } = await openSource(path);
  if (bytes > largestRecord)
    throw inputError(`${name} is not a run record: it is larger than ${formatBytes(largestRecord)}.`);
  return parseRecord(new TextDecoder().decode(await readFile(path)), name);
}

/** One line for each field and for each item of a list, which keeps it both readable and small. */
export function recordText(record: RunRecord): string {
  const fields = Object.entries<unknown>(record).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const isList = Array.isArray(value) && value.length > 0;
    const text = isList
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return [`  "${name}": ${text}`];
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}
