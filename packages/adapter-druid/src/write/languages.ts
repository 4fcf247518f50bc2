import { literal, literalText, mapBodies, mapStatements, type Rewrite } from '@botferry/core/adapter';

/** Druid falls back on its default language when it is told to switch to one that the agent lacks. */
export const reportUnknownLanguages: Rewrite = (bot, { samePlatform, lose }) => {
  const holder = bot.variables.find(({ role }) => role === 'language')?.name;
  const [usual] = bot.languages;
  if (samePlatform || holder === undefined || usual === undefined) return bot;
  const known = new Set(bot.languages.map((code) => code.toLowerCase()));
  return mapBodies(bot, (block) =>
    mapStatements(block, (node) => {
      if (node.kind !== 'set' || node.target.kind !== 'variable' || node.target.name !== holder) return node;
      const wanted = literalText(node.value);
      if (wanted === undefined || known.has(wanted.toLowerCase())) return node;
      const value = literal(usual);
      lose(node, {
        status: 'approximate',
        code: 'druid-language-lacking',
        message: `The bot has no texts in ${wanted}, so Druid stays with ${usual}.`,
        remedy: `Add ${wanted} to the agent, and set it here.`,
        patch: { kind: 'replaceOperator', from: node.value, to: value },
      });
      return { ...node, value };
    }),
  );
};
