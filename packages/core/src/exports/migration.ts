export * from '../input/decode.ts';
export * from '../input/detect-bots.ts';
export * from '../input/unpack-zip.ts';
export { type ExportData, readExport } from '../mapping/export-data.ts';
export * from '../mapping/map-export.ts';
export * from '../mapping/survey-export.ts';
export * from '../migration/manifest.ts';
export * from '../migration/migrate.ts';
export * from '../migration/remaining-work.ts';
