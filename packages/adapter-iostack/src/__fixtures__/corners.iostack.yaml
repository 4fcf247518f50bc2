platform: iostack
name: Corners
variables:
  full name: { purpose: What they are called., substituteValue: Quill }
  seats: { type: Integer, purpose: How many., defaultValue: 1 }
  extras: { type: list, defaultValue: [] }
  total: number
  large: boolean
  code: text
common:
  prefixPrompt: "Serve #full name."
  suffixPrompt: |
    Be brief.

    Seats: #seats
  variablesToUpdate: [full name]
customFunctions:
  Price:
    description: Works out the bill.
    inputs: [{ name: seats, description: How many. }, extras]
    outputs: [total, large, extras]
    code: |
      // A large party gets a table.
      large = seats > 4;
      if (large) extras = extras.concat(['table']);
      total = (seats * 12).toFixed(0);
  Book: { inputs: [ok, seats], outputs: [code], onlyIf: ok, secrets: [key] }
stages:
  - name: Choose
    notes: The start.
    prompt: Ask how many.
    variablesToUpdate: [seats]
    laserFocus: true
    onExit:
      - { function: Price, inputs: [seats, extras], outputs: [total, large, extras] }
    transitions:
      - to: Pay
        reason: "They want #seats seats."
        integrations:
          - { function: Book, inputs: { ok: large, seats: seats }, outputs: [code] }
      - { to: Pay, name: hurry, reason: They are in a hurry., disableResponseFlow: true }
  - name: Pay
    prompt: |
      Ask for #total euros, for #extras, under #code.
    transitions:
      - { to: Choose, reason: They change their mind. }
