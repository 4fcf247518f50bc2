import { druid } from '@botferry/adapter-druid';
import { knovvu } from '@botferry/adapter-knovvu';
import { tryConversion } from '@botferry/core';
import { expect, test } from 'vitest';

const text = `platform: druid
name: Err
setVariableErrorSeverity: Raise exception
exceptionFlow: Oops
entities:
  Order: { Qty: Integer, Note: String }
  Reply: { Code: String }
integrations:
  Send: { request: Order, response: Reply }
flows:
  - name: Main
    steps:
      - name: Ask
        type: Prompt
        message: How many?
        inputMapping: "@raw"
      - name: Store
        type: Action
        setVariables: |
          [[Order]].Qty = @raw
        postActions: [Send]
      - name: Done
        type: Message
        message: Sent [[Reply]].Code
  - name: Oops
    steps:
      - name: Sorry
        type: Message
        message: "Sorry: [[SystemError]].Message ([[SystemError]].ExceptionType)"
`;
const convert = (to) => tryConversion(druid, [{ path: 'a.druid.yaml', text }], to);

test('a message that quotes an error is reported at its line, since each engine has its own words', async () => {
  const { problems, conversion } = await convert(knovvu);
  expect(problems).toEqual([]);
  expect(conversion.findings).toContainEqual(expect.objectContaining({ code: 'error-wording', line: 29 }));
});

test('the rest of that message is still compared', async () => {
  const write = (bot, context) =>
    knovvu.write(bot, context).map((file) => ({ ...file, text: file.text.replace('Sorry: ', 'Oh: ') }));
  expect((await convert({ ...knovvu, write })).verification.unreported).toBeGreaterThan(0);
});
