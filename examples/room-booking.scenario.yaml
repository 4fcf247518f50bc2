conversations:
  - name: a refused request never reaches the integration, and the model tries again
    actions:
      ReserveRoom: { Code: "0417" }
    turns:
      - user: I need Birch for nine people
        model:
          - { tool: reserve, with: { room: Birch, people: 9 } }
          - reply: Birch is too small. Shall I take Oak?
        expect:
          said: ["Birch is too small. Shall I take Oak?"]
          calls: []
          promptHas: [That room does not seat so many.]
          tools: [reserve, give_up]
      - user: Yes
        model:
          - { tool: reserve, with: { room: Oak, people: 9 } }
        expect:
          said: [Oak is yours. The door code is 0417.]
          calls: [ReserveRoom]
          variables: { Meeting.Valid: true, Meeting.People: 9 }
  - name: the user gives up
    turns:
      - user: Never mind
        model: [{ tool: give_up }]
        expect:
          said: [Nothing was booked.]
