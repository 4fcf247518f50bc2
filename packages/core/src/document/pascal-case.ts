/** For the labels that an adapter makes of a variable's name. */
export function pascalCase(name: string): string {
  return name.replace(/(?:^|[^\p{L}\p{N}]+)([\p{L}\p{N}]?)/gu, (_, first: string) => first.toUpperCase());
}
