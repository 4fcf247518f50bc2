conversations:
  - name: a large party is booked, and a hurried one answered first
    actions:
      Book: { code: B7 }
    turns:
      - user: five
        model:
          - set: { seats: 5, full name: Ida Vorn }
          - go: Pay
        expect:
          calls: [Book]
          promptHas: ['Ask for 60 euros, for ["table"], under B7.', Serve Quill.]
          variables: { total: 60 }
      - user: no, one
        model:
          - go: Choose
          - clear: [seats]
          - tool: hurry
          - reply: At once.
        expect: { said: [At once.], promptHas: [Ask how many.], variables: { total: 12 } }
