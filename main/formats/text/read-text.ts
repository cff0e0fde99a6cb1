import { countOf } from '../../../common/units';
import type { Contents } from '../../core/dataset';
import { inputError } from '../../core/errors';
import type { Control } from '../../core/native';
import type { TextOptions } from '../read-options';
import type { Source } from '../source';
import { Collector, type TextDtype } from './collector';
import { findDialect } from './dialect';
import { forEachBatch } from './rows';

export async function readText(source: Source, options: TextOptions, control: Control): Promise<Contents> {
  const dialect = await findDialect(source, options, control);
  if (!dialect.isText.includes(false)) {
    throw inputError(
      `${source.name} has no column of numbers when its lines are split at ${JSON.stringify(dialect.delimiter)}. Check the delimiter, and skip any rows above the table.`,
      'delimiter',
    );
  }
  const collect = async (dtype: TextDtype): Promise<Collector> => {
    const collector = new Collector(source.name, dialect, dtype);
    await forEachBatch(source, options, dialect.delimiter, control, (rows) => {
      collector.take(rows);
      return true;
    });
    return collector;
  };

  let collector = await collect('float64');
  const exactType = collector.exactType();
  if (exactType) {
    await collector.finish().matrix.release();
    collector = await collect(exactType);
  }
  const contents = collector.finish();
  if (contents.matrix.rows === 0) throw inputError(`${source.name} has a header but no rows of data.`);
  if (options.skipRows) contents.notices.unshift(`Skipped the first ${countOf(options.skipRows, 'line')}.`);
  return contents;
}
