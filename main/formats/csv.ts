// Writes CSV. Reading is in text/.
import Papa from 'papaparse';
import { exactText, pagesOf, type Cell, type Table } from '../core/table';

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. */
function csvText(text: string, delimiter: string): string {
  return /^\w*$/.test(text) ? text : Papa.unparse([[text]], { delimiter, escapeFormulae: /^[=+\-@\t\r]/ });
}

export function* tableAsCsv(
  table: Table,
  onProgress?: (fraction: number) => void,
  { delimiter = ',', header = true } = {},
): Generator<string> {
  const convert = (cell: Cell): string =>
    typeof cell === 'string' ? csvText(cell, delimiter) : exactText(cell);
  if (header) yield `${table.columns.map(({ name }) => convert(name)).join(delimiter)}\n`;
  for (const rows of pagesOf(table, convert, onProgress)) {
    yield rows.map((row) => `${row.join(delimiter)}\n`).join('');
  }
}
