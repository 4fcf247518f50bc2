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
h2{margin-top:2.5rem}h3{margin:0;font-size:1rem}
nav ol{columns:16rem}
article{border:1px solid #8886;border-radius:.5rem;padding:.75rem 1rem;margin:.75rem 0;break-inside:avoid}
article:has(input:checked)>:not(h3){display:none}
p{margin:.25rem 0}
dl{display:grid;grid-template-columns:12rem minmax(0,1fr);gap:.4rem 1rem;margin:.5rem 0 0}
dt{opacity:.75}dd{display:flex;gap:.5rem;align-items:flex-start;margin:0}
code{flex:1;min-width:0;white-space:pre-wrap;font-size:.875rem;background:#8882;padding:.25rem .5rem;border-radius:.25rem}
button{font:inherit;font-size:.875rem;min-width:5rem;padding:.15rem;cursor:pointer}
@media(max-width:40rem){dl{grid-template-columns:minmax(0,1fr)}}
@media print{button,nav{display:none}}`;

/** Selecting first leaves the value ready for the keyboard where a browser refuses the clipboard. */
const SCRIPT = `addEventListener('click',async({target})=>{
if(target.tagName!=='BUTTON')return;
const value=target.previousElementSibling;
getSelection().selectAllChildren(value);
try{await navigator.clipboard.writeText(value.textContent);target.textContent='Copied'}
catch{target.textContent='Selected'}
setTimeout(()=>{target.textContent='Copy'},1500)})`;

const paragraph = (text: string | undefined): string => (text ? `<p>${escapeHtml(text)}</p>` : '');

function printField({ label, value, choose }: SheetField): string {
  if (value === undefined) return '';
  const name = escapeHtml(label);
  const text = escapeHtml(value);
  const shown = choose ? text : `<code>${text}</code><button aria-label="Copy ${name}">Copy</button>`;
  return `<dt>${name}</dt><dd>${shown}</dd>`;
}

function printEntry({ title, hint, fields }: SheetEntry): string {
  const heading = `<h3><label><input type="checkbox"> ${escapeHtml(title)}</label></h3>`;
  return `<article>${heading}${paragraph(hint)}<dl>${fields.map(printField).join('')}</dl></article>\n`;
}

/** One page that loads nothing, with a copy button on each value and a tick box on each entry. */
export function printSetupSheet(sheet: SetupSheet): string {
  const sections = sheet.sections.filter((section) => section.entries.length > 0);
  const links = sections.map(
    ({ title }, index) => `<li><a href="#part-${index + 1}">${escapeHtml(title)}</a></li>`,
  );
  const parts = sections.map(
    ({ title, hint, entries }, index) =>
      `<h2 id="part-${index + 1}">${index + 1}. ${escapeHtml(title)}</h2>${paragraph(hint)}\n${entries.map(printEntry).join('')}`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escapeHtml(sheet.title)}</title>
<style>${STYLE}</style>
<h1>${escapeHtml(sheet.title)}</h1>
${sheet.notes.map(paragraph).join('\n')}
<nav aria-label="Parts"><ol>${links.join('')}</ol></nav>
<main>
${parts.join('')}</main>
<script>${SCRIPT}</script>
</html>
`;
}
