import { z } from 'zod';

const metadata = z.object({ index_columns: z.array(z.unknown()) });

/** The columns that hold a DataFrame's index, from the note that pandas leaves in the file. */
export function pandasIndex(note: string | undefined): unknown[] {
  return note === undefined ? [] : (metadata.safeParse(JSON.parse(note)).data?.index_columns ?? []);
}
