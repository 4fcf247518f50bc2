import { expect, test } from 'vitest';
import { createRegistry } from '../apps/cli/src/adapters.ts';
import { PLATFORMS } from '../scripts/shared/platforms.ts';

// The command lists these itself, so that it can search a folder before it loads an adapter.
test.each(PLATFORMS)('the command reads each file that $name wants', async ({ extensions }) => {
  const { wants } = await createRegistry();
  expect(extensions.filter((ending) => wants(`folder/a${ending}`) !== true)).toEqual([]);
});

test.each(['knowledge/files/a.pdf', 'botcomponents/a/filedata/a.pdf', 'icon.png', 'topics/a.mcs.yml'])(
  'the command and the adapters agree on whether %s is attached',
  async (path) => {
    const { wants } = await createRegistry();
    expect(wants(path) === 'attach').toBe(PLATFORMS.some(({ attachments }) => attachments?.test(path)));
  },
);
