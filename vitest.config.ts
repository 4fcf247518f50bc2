import { defineConfig } from 'vitest/config';

// Tests import the packages' sources, so an edit needs no build.
const conditions = ['botferry-source'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ['{packages,apps}/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    testTimeout: 60_000,
  },
});
