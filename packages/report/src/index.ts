export { percent, plural } from './html.ts';
export { byRemainingWork, type IndexEntry, renderIndex } from './index-page.ts';
export { REPORT_FILE, renderReport } from './report.ts';
