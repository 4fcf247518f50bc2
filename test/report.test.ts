import { agentscript } from '@botferry/adapter-agentscript';
import { iostack } from '@botferry/adapter-iostack';
import { migrate, readBot, remainingWork } from '@botferry/core';
import { renderReport } from '@botferry/report';
import { expect, test } from 'vitest';

const AGENT = `config:
    developer_name: "Desk"
variables:
    customer: mutable string = ""
        visibility: "External"
start_agent main:
    description: "Start"
    reasoning:
        instructions: ->
            | Greet {!@variables.customer}.
`;

function migrated() {
  const files = [{ path: 'desk.agent', text: AGENT }];
  return migrate({ adapter: agentscript, files, ...readBot(agentscript, files) }, iostack, { verify: false });
}

test('a value that the host now always has to send is work for the host', async () => {
  expect(remainingWork(await migrated()).host.map(({ code }) => code)).toContain('always-external');
});

test('a result that is too long for a page is named, and not listed', async () => {
  const migration = await migrated();
  expect(renderReport(migration)).toContain('platform: iostack');
  migration.conversion.files.push({ path: 'long.txt', text: 'line\n'.repeat(50_000) });
  const page = renderReport(migration);
  expect(page).toMatch(/Its 50,0\d\d lines are too many for this page/);
  expect(page).not.toContain('platform: iostack');
  expect(page).toContain('Greet {!@variables.customer}.');
});
