import { spreadsheetError } from './cells';
import type { Row } from './rows';

export const usualCommentMarks = ['#', '%', '//'];

/** The mark that makes this row a comment, if it is one. */
export function commentMark({ cells }: Row, marks: string[]): string | undefined {
  const first = cells[0]?.trim() ?? '';
  const mark = marks.find((each) => first.startsWith(each));
  return mark === undefined || spreadsheetError.test(first) ? undefined : mark;
}
