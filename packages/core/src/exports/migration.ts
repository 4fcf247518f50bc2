export { type ExportData, readExport } from '../mapping/export-data.ts';
export * from '../mapping/map-export.ts';
export * from '../mapping/survey-export.ts';
export * from '../migration/manifest.ts';
export * from '../migration/migrate.ts';
export * from '../migration/remaining-work.ts';
