conversations:
  - name: a product is chosen and ordered through a card
    variables: { ChatUser.Tier: gold }
    actions: &actions
      GetProducts: [{ Code: tea, Price: 2 }, { Code: jam, Price: 3 }]
      Save: { Note: saved }
    turns:
      - user: hello
        expect: { said: ["Which one, gold member?"] }
      - user: bread
        expect: { said: ["Pardon?"] }
      - user: jam
        expect: { said: [See jam.pdf or ask @theshop., jam], variables: { Chosen.Price: 3 } }
      - user: buy
      - user: submit
        value: { Order.Units: "2", Order.Button: send }
        expect:
          calls: [Save, { action: showBasket, inputs: { Units: 2, Note: saved, Button: send } }]
  - name: too many are refused
    actions: *actions
    turns:
      - user: hello
      - user: tea
      - user: buy
      - user: submit
        value: { Order.Units: 10 }
        expect: { said: [Too many.], calls: [] }
