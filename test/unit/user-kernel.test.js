// The command that repeats a kernel of the window, whose files may each have been read in their own way.
import { expect, test } from 'vitest';
import { UserKernel } from '../../main/workspace/user-kernel';

const skipping = { skipRows: '1' };

test.each([
  ['plainly', [{}, {}, {}], []],
  ['in one way', [skipping, skipping, {}], ['--skip-rows=1']],
  ['in two ways', [skipping, {}, {}], undefined],
  ['with an option for the answer', [skipping, skipping, skipping], undefined],
])('files that were read %s', async (_, options, flags) => {
  const files = ['a', 'b', 'answer'].map((name, id) => ({ name, data: { id }, options: options[id] }));
  const engine = {
    runKernel: async () => ({ outputs: {}, record: { notices: [], profile: { kernelRun: {} } } }),
  };
  const kernel = new UserKernel({ engine, files: { summaries: () => files } }, () => undefined);
  const buffers = [
    { name: 'a', dtype: 'float32', size: '', data: 'a', expected: '' },
    { name: 'b', dtype: 'float32', size: '', data: 'b', expected: 'answer' },
  ];
  const draft = { text: '', launch: 'add(a, b);', buffers, values: {} };
  const { record } = await kernel.run(draft, kernel.programOf(draft), {});
  expect(record.profile.kernelRun.flags.filter((flag) => flag.startsWith('--skip'))).toEqual(flags ?? []);
  expect(record.notices).toEqual(flags ? [] : [expect.stringContaining('read with different options')]);
});
