import { matrixIn, native, readRows } from '../../core/native';
import type { Bundle } from '../../core/native-types';
import { counterColumn, matrixColumn, type Column, type Table } from '../../core/table';

/** The bits of a larger matrix would take over 8 GiB. */
export const mostMatrixRows = 2 ** 18;
const blockColumns = 4096;

function edgesTable(output: Bundle, nodes: number): Table {
  const i: Column = {
    name: 'i',
    dtype: 'int64',
    read: (first, count) =>
      readRows(
        matrixIn(native.taskNow('adjacency', 'edgeRows', { starts: output.starts, first, count }), 'page'),
      ),
  };
  const neighbours = matrixIn(output, 'neighbours');
  return {
    name: 'edges',
    rows: neighbours.rows,
    columns: [
      i,
      matrixColumn('j', neighbours, 0, 'int64'),
      matrixColumn('distance', matrixIn(output, 'distances')),
    ],
    graphNodes: nodes,
  };
}

function nodesTable(output: Bundle, rows: number): Table {
  const column = (name: string): Column => matrixColumn(name, matrixIn(output, `${name}s`), 0, 'int64');
  return { name: 'nodes', rows, columns: [counterColumn('node'), column('degree'), column('component')] };
}

/** Unpacked a block at a time from the bits, or from the edges. */
function matrixTable(output: Bundle, side: number): Table {
  const readBlock = (firstRow: number, rows: number, firstColumn: number, columns: number): Uint8Array => {
    const page = matrixIn(
      native.taskNow('adjacency', 'matrixBlock', { ...output, firstRow, rows, firstColumn, columns }),
      'page',
    );
    const cells = new Uint8Array(page.readBytes(0, page.bytes));
    void page.release();
    return cells;
  };
  let block: { first: number; count: number; left: number; cells: Uint8Array } | undefined;
  const readColumn = (column: number, first: number, count: number): Uint8Array => {
    const left = column - (column % blockColumns);
    const width = Math.min(blockColumns, side - left);
    if (block?.first !== first || block.count !== count || block.left !== left)
      block = { first, count, left, cells: readBlock(first, count, left, width) };
    const { cells } = block;
    return new Uint8Array(count).map((_, row) => cells[row * width + column - left] ?? 0);
  };
  return {
    name: 'matrix',
    rows: side,
    columns: Array.from({ length: side }, (_, column) => ({
      name: String(column),
      dtype: 'uint8',
      read: (first, count) => readColumn(column, first, count),
    })),
    readBytes: (first, count) => readBlock(first, count, 0, side),
  };
}

export function tablesOf(output: Bundle, nodes: number): Table[] {
  const hasEdges = output.neighbours !== undefined;
  return [
    ...(hasEdges ? [edgesTable(output, nodes)] : []),
    ...(output.degrees ? [nodesTable(output, nodes)] : []),
    ...(output.bits || (hasEdges && nodes <= mostMatrixRows) ? [matrixTable(output, nodes)] : []),
  ];
}
