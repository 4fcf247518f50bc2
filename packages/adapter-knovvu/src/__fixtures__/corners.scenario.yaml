conversations:
  - name: an assignment stays until the message has a value
    actions:
      Fetch: { items: [tea] }
    turns:
      - user: one
        expect: { said: [A1 PLAIN one! tea], calls: [Fetch, Fetch] }
      - user: two
        expect: { said: [Not two] }
      - user: three
        host: { incoming: { channelData: { tier: gold }, from: { id: u7 } } }
        expect: { said: [A2 GOLD three! tea] }
      - user: four
        intent: Order
        entities: { size: L }
        expect: { said: [L for Order by Shop] }
