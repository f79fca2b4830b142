import { defineConfig } from 'vitest/config';

const inEditor = {
  testTimeout: 90_000,
  hookTimeout: 600_000,
  fileParallelism: false,
  expect: { poll: { timeout: 15_000 } },
};

export default defineConfig({
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/unit/**/*.test.{ts,tsx}'], testTimeout: 120_000 },
      },
      { extends: true, test: { name: 'replay', include: ['test/replay/*.test.ts'], testTimeout: 60_000 } },
      { extends: true, test: { name: 'editor', include: ['test/editor/*.test.ts'], retry: 1, ...inEditor } },
      { extends: true, test: { name: 'soak', include: ['test/soak/*.test.ts'], ...inEditor } },
    ],
  },
});
