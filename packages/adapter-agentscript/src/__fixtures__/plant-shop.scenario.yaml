conversations:
  - name: low stock is mentioned once it has been counted
    host:
      MessagingSession: { EndUserLanguage: en_GB }
    actions:
      count_stock: { count: 2 }
    turns:
      - user: Do you have ferns?
        model:
          - set: { plant: fern }
          - tool: count
        expect:
          said: [Welcome to the shop.]
          calls: [{ action: count_stock, inputs: { "Input:plant": fern, cite: true, branch: north } }]
          promptHas: ["The customer's language is en_GB.", Only 2 left., Suggest ivy.]
          variables: { plant: fern, stock: 2, limit: 3 }
      - user: Can you bring one?
        model:
          - tool: deliver
        expect:
          calls: [{ action: Delivery, inputs: { load: fern } }]
      - user: Get me a person
        model:
          - tool: person
        expect:
          status: handedOver
