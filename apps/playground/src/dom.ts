export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings become text nodes, so a bot's text is never markup. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Keeps the user's choice if it is still there. */
export function setOptions(
  select: HTMLSelectElement,
  options: [value: string, label: string][],
  preferred?: string,
): void {
  const offered = new Set(options.map(([value]) => value));
  const chosen = [select.value, preferred].find((value) => value !== undefined && offered.has(value));
  select.replaceChildren(
    ...options.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
}

export function showWithLabel(control: HTMLElement, shown: boolean): void {
  (control.parentElement as HTMLElement).hidden = !shown;
}

export function setUpTabs(tabs: HTMLElement[]): void {
  const select = (chosen: HTMLElement): void => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
    chosen.focus();
  };
  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener('click', () => select(tab));
    tab.addEventListener('keydown', ({ key }) => {
      const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
      if (step !== 0) select(tabs.at((index + step) % tabs.length) ?? tab);
    });
  }
}
