import { composer } from '@botferry/adapter-composer';
import { tryConversion } from '@botferry/core';
import { expect, test } from 'vitest';
import { PLATFORMS } from '../scripts/shared/platforms.ts';

function project(...before) {
  const hello = { $kind: 'Microsoft.SendActivity', activity: '${Hello()}' };
  const triggers = [
    { $kind: 'Microsoft.OnIntent', intent: 'Spanish', actions: [...before, hello] },
    { $kind: 'Microsoft.OnUnknownIntent', actions: [hello] },
  ];
  const root = {
    $kind: 'Microsoft.AdaptiveDialog',
    generator: 'root.lg',
    recognizer: 'root.lu.qna',
    triggers,
  };
  return [
    { path: 'root.dialog', text: JSON.stringify(root, null, 1) },
    { path: 'root.en-us.lg', text: '# Hello\n- Hello' },
    { path: 'root.es-es.lg', text: '# Hello\n- Hola' },
  ];
}

const reported = ({ conversion }) => conversion.findings.filter(({ code }) => code === 'language-stays');

test.each(PLATFORMS)(
  'a language that is set for one turn is reported where it stays: $name',
  async (target) => {
    const switching = { $kind: 'Microsoft.SetProperty', property: 'turn.locale', value: 'es-es' };
    const trial = await tryConversion(composer, project(switching), target);
    expect(trial.problems).toEqual([]);
    expect(reported(trial)).toHaveLength(target === composer ? 0 : 1);
    expect(reported(await tryConversion(composer, project(), target))).toEqual([]);
  },
);

test.each(PLATFORMS)(
  'a language without texts of its own makes no unreported difference: $name',
  async (target) => {
    const switching = { $kind: 'Microsoft.SetProperty', property: 'turn.locale', value: 'fr-fr' };
    const { problems, conversion } = await tryConversion(composer, project(switching), target, {
      effort: 0.2,
    });
    expect(problems).toEqual([]);
    expect(conversion.findings.some(({ code }) => code === 'druid-language-lacking')).toBe(
      target.name === 'druid',
    );
  },
);
