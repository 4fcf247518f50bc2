platform: knovvu
name: Corners
activityName: incoming
dynamicVariables:
  Tier: incoming.channelData.tier # may also be assigned
  order_id: null
  Loud: String(context.dynamic.Tier).toUpperCase()
flows:
  - name: Lookup
    nodes:
      - type: Start
        next: Fetch
      - type: Say
        text: never
      - name: Fetch
        type: HTTP
        method: PUT
        url: https://example.com/caf%C3%A9/%Tier?from=%incoming.from.id
        headers: { X-Tier: "%Loud" }
        body: |
          {"said": "%LastUserInput"}
        output: found
      - name: Again
        type: HTTP
        action: Fetch
        url: https://example.com/again
  - name: Order
    intent: Order
    entities: [size]
    nodes:
      - type: Say
        text: "%size for %LastIntent by %CurrentVirtualAgent"
  - name: Main
    nodes:
      - type: Variable
        operation: if (typeof rounds === 'undefined') { rounds = 0; context.dynamic.Tier = 'plain' }
      - type: Code
        code: |
          rounds++;
          unmatched = !%size && !%later;
          last_text = incoming.text;
          LastUserInput = last_text + '!';
          context.dynamic.order_id = 'A' + rounds;
          shown = context.dynamic.order_id;
      - { type: Subflow, flow: Lookup }
      - type: Input
        text: "%shown %Loud %LastUserInput %found.items[0]"
      - { type: Virtual Agent, agent: Shop, noMatch: Sorry, next: [] }
      - name: Sorry
        type: Variable
        operation: later = 1
      - name: Apology
        type: Say
        text: Not %LastUserInput
