const MEGABYTE = 1024 * 1024;

export const INPUT_LIMITS = {
  fileBytes: 64 * MEGABYTE,
  zipBytes: 256 * MEGABYTE,
  unpackedBytes: 256 * MEGABYTE,
  files: 50_000,
} as const;

export const inMegabytes = (bytes: number): string => `${Math.round(bytes / MEGABYTE)} MB`;
