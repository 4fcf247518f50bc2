/** A name that is safe as a file's on every system. */
export function fileNameFor(name: string): string {
  const safe = name.replace(/[^\p{L}\p{N}_-]+/gu, '_').replace(/^_+|_+$/g, '');
  return (
    [...safe]
      .slice(0, 60)
      .join('')
      .replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$1_') || 'bot'
  );
}
