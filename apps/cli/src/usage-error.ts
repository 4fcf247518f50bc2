/** Arguments or input that cannot be used. The command prints the message and exits with 2. */
export class UsageError extends Error {
  readonly file: string;

  constructor(message: string, file = '') {
    super(message);
    this.file = file;
  }
}

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file would be too large',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a file is in the way',
  EISDIR: 'it is a folder',
  ENAMETOOLONG: 'the name is too long',
};

/** The operating system's complaint in plain words, or nothing if the error is of another kind. */
export function systemCause(error: unknown): string | undefined {
  const { code, syscall } = error as NodeJS.ErrnoException;
  return code !== undefined && syscall !== undefined ? (CAUSES[code] ?? code) : undefined;
}
