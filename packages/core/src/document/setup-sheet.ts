import type { OutputFile } from '../adapter.ts';
import { fileNameFor } from '../file-name.ts';
import type { Bot, Secret } from '../model/bot.ts';
import { addTo } from '../model/maps.ts';
import { type PhraseLists, readPhrases } from '../model/phrases.ts';
import { splitAtSecrets, standInFor } from '../model/stand-in.ts';

/** What to enter in a designer that has no import, in order and under the designer's own labels. */
export interface SetupSheet {
  title: string;
  notes: string[];
  sections: SheetSection[];
}

export interface SheetSection {
  title: string;
  hint?: string;
  entries: SheetEntry[];
}

/** One thing to create. */
export interface SheetEntry {
  title: string;
  hint?: string;
  fields: SheetField[];
}

export interface SheetField {
  label: string;
  /** A field without a value is left out. */
  value: string | undefined;
  /** It is picked or drawn in the designer, so there is nothing to copy. */
  choose?: boolean;
  /** Shown below the value. Its first row holds the headings. */
  table?: string[][];
  /** In a sheet of changes, what the designer has there until now. */
  was?: string;
}

/** One box for each language, with a phrase on each line. */
export function phraseFields(label: string, lists: PhraseLists | undefined): SheetField[] {
  return readPhrases(lists).map(({ language, texts }) => ({
    label: `${label}${language ? ` (${language})` : ''}, one on each line`,
    value: texts.join('\n'),
  }));
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '\r': '&#13;',
};

/** Safe between tags and in a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"'\r]/g, (character) => ENTITIES[character] ?? character);
}

const STYLE = `:root{color-scheme:light dark;font:16px/1.5 system-ui,sans-serif}
body{max-width:60rem;margin:0 auto;padding:1rem}
h1,h2,h3,dt,dd,li,p{overflow-wrap:anywhere}
h2{position:sticky;top:0;z-index:1;margin:2rem 0 0;padding:.5rem 0;background:Canvas}input,button{scroll-margin-top:4rem}
th{overflow-wrap:normal}table{font-size:.875rem;border-collapse:collapse;flex-basis:100%}th,td{text-align:left;padding:.1rem 1rem .1rem 0;border-top:1px solid #8884}
h3{margin:0;font-size:1rem}
nav ol{columns:16rem}
article{border:1px solid #8886;border-radius:.5rem;padding:.75rem 1rem;margin:.75rem 0;break-inside:avoid}
article:has(input:checked)>:not(h3){display:none}
p{margin:.25rem 0}.was{flex-basis:100%;white-space:pre-wrap;font-size:.875rem;opacity:.75}
dl{display:grid;grid-template-columns:12rem minmax(0,1fr);gap:.4rem 1rem;margin:.5rem 0 0}
dt{opacity:.75}dd{display:flex;flex-wrap:wrap;gap:.5rem;align-items:flex-start;margin:0}
code{flex:1;min-width:0;white-space:pre-wrap;font-size:.875rem;background:#8882;padding:.25rem .5rem;border-radius:.25rem}
button{font:inherit;font-size:.875rem;min-width:5rem;padding:.15rem;cursor:pointer}
@media(max-width:40rem){dl{grid-template-columns:minmax(0,1fr)}}
@media print{button,nav{display:none}h2{position:static}}`;

/**
 * Selecting first leaves the value ready for the keyboard where a browser refuses the clipboard.
 * A tick is kept under a hash of its entry, so it outlasts a reload, and a new conversion that leaves the entry as it is.
 */
const SCRIPT = `addEventListener('click',async({target})=>{
if(target.tagName!=='BUTTON')return;
const value=target.previousElementSibling;
getSelection().selectAllChildren(value);
try{await navigator.clipboard.writeText(value.textContent);target.textContent='Copied'}
catch{target.textContent='Selected'}
setTimeout(()=>{target.textContent='Copy'},1500)});
const seen=new Map;
for(const box of document.querySelectorAll('article input')){
const entry=box.closest('article');
let hash=0;
for(const letter of entry.parentNode.dataset.title+entry.textContent)hash=Math.imul(hash,31)+letter.codePointAt(0)|0;
seen.set(hash,(seen.get(hash)??0)+1);
const key=['botferry',document.title,hash,seen.get(hash)].join(':');
try{box.checked=key in localStorage}catch{}
box.onchange=()=>{try{box.checked?localStorage.setItem(key,''):localStorage.removeItem(key)}
catch{document.getElementById('unsaved').hidden=false}}}`;

const paragraph = (text: string | undefined): string => (text ? `<p>${escapeHtml(text)}</p>` : '');

function printTable([headings = [], ...rows]: string[][]): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join('')}</tr>`;
  return rows.length > 0
    ? `<table>${row('th', headings)}${rows.map((cells) => row('td', cells)).join('')}</table>`
    : '';
}

function printField({ label, value, choose, table = [], was }: SheetField): string {
  if (value === undefined) return '';
  const name = escapeHtml(label);
  const text = escapeHtml(value);
  const shown = choose ? text : `<code>${text}</code><button aria-label="Copy ${name}">Copy</button>`;
  const old = was === undefined ? '' : `<p class="was">Was: <del>${escapeHtml(was)}</del></p>`;
  return `<dt>${name}</dt><dd>${shown}${printTable(table)}${old}</dd>`;
}

function printEntry({ title, hint, fields }: SheetEntry): string {
  const heading = `<h3><label><input type="checkbox" autocomplete="off"> ${escapeHtml(title)}</label></h3>`;
  return `<article>${heading}${paragraph(hint)}<dl>${fields.map(printField).join('')}</dl></article>\n`;
}

/** Each secret, with every field of the sheet that holds its stand-in. */
function secretsSection({ sections }: SetupSheet, secrets: Secret[]): SheetSection {
  const places = new Map<string, string[][]>();
  for (const section of secrets.length > 0 ? sections : []) {
    for (const { title, fields } of section.entries) {
      for (const { label, value = '', table = [] } of fields) {
        const parts = [value, ...table.flat()].flatMap(splitAtSecrets);
        const names = new Set(parts.flatMap((part) => (typeof part === 'string' ? [] : part.secret)));
        for (const name of names) addTo(places, name, [section.title, title, label]);
      }
    }
  }
  const entries = secrets.map(({ name, at }): SheetEntry => {
    const rows = places.get(name) ?? [];
    const where =
      rows.length > 0
        ? 'In place of the stand-in, in each of these fields'
        : 'No field below holds it. Enter it where you connect the service that needs it.';
    return {
      title: name,
      fields: [
        { label: 'Stand-in', value: standInFor(name) },
        { label: 'Its value in the source', value: at && `${at.file}, line ${at.line}`, choose: true },
        { label: 'Enter it', value: where, choose: true, table: [['Part', 'Entry', 'Field'], ...rows] },
      ],
    };
  });
  const hint = 'Their values are in no file that Botferry wrote. Have them at hand before you start.';
  return { title: 'Secrets to enter', hint, entries };
}

/** One page that loads nothing, with a copy button on each value and a tick box on each entry. It opens with the bot's secrets. */
export function printSetupSheet(sheet: SetupSheet, secrets: Secret[] = []): string {
  const sections = [secretsSection(sheet, secrets), ...sheet.sections].filter(
    (section) => section.entries.length > 0,
  );
  const links = sections.map(
    ({ title }, index) => `<li><a href="#part-${index + 1}">${escapeHtml(title)}</a></li>`,
  );
  const parts = sections.map(
    ({ title, hint, entries }, index) =>
      `<section id="part-${index + 1}" data-title="${escapeHtml(title)}"><h2>${index + 1}. ${escapeHtml(title)}</h2>${paragraph(hint)}\n${entries.map(printEntry).join('')}</section>\n`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escapeHtml(sheet.title)}</title>
<style>${STYLE}</style>
<h1>${escapeHtml(sheet.title)}</h1>
${sheet.notes.map(paragraph).join('\n')}
<p id="unsaved" role="alert" hidden>This browser does not let the page store anything, so the ticks go when it is closed.</p>
<nav aria-label="Parts"><ol>${links.join('')}</ol></nav>
<main>
${parts.join('')}</main>
<script>${SCRIPT}</script>
</html>
`;
}

/** The set-up sheet of a bot, as a writer gives it. */
export const sheetFile = ({ name, credentials }: Bot, sheet: SetupSheet): OutputFile => ({
  path: `${fileNameFor(name)}.setup.html`,
  text: printSetupSheet(sheet, credentials),
  sheet,
});

export const isSetupSheet = (path: string): boolean => path.endsWith('.setup.html');
