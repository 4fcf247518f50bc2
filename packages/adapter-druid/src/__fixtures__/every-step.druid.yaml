platform: druid
name: EveryStep
languages: [en-US, ro]
notUnderstoodMessage: { en-US: Pardon?, ro: Poftim? }
entities:
  ChatUser:
    Tier: String
  Product:
    Code: { type: String, length: 8, primaryKey: true }
    Price: Decimal
  Order:
    Units: Integer
    Note: String
    Button: String
slots:
  Chosen: Product
integrations:
  GetProducts: { response: ProductList }
  Save: { request: Order, response: Order }
flows:
  - name: Main
    id: f-1
    trainingPhrases: [show me the shop]
    steps:
      - name: Pick
        type: Choice
        preActions: [GetProducts]
        message: Which one, [[ChatUser]].Tier member?
        repeater: "[[ProductList]]"
        choices: ["[[Product]].Code"]
        inputMapping: "[[Chosen]]"
        metadata: { delay: 2 }
      - name: Show
        type: Hero
        message: See [[Chosen]].Code.pdf or ask @theshop.
        cards:
          - title: "[[Chosen]].Code"
            images: [{ url: "https://example.com/tea.png" }]
            buttons: [{ title: Buy, value: buy }]
        inputMapping: "@button"
        codeExtension: |
          thisStep.Metadata.Hero.Cards.Add(thisStep.CreateHeroCard());
          thisStepValidator.Validate(thisStep);
      - name: Form
        type: Adaptive Card
        adaptiveCard:
          body: [{ type: Input.Number, id: "${Order.Units}" }]
          actions: [{ type: Action.Submit, data: { "[[Order]].Button": send } }]
      - name: Note
        type: Prompt
        setVariables: |
          // Each code once.
          [[Order]].Note = Array.from(new Set([[[Chosen]].Code, [[Chosen]].Code])).join()
        message: Any note?
        inputMapping: "[[Order]].Note"
        skipIfKnown: true
      - name: Check
        type: Action
        codeExtension: |
          if ([[Order]].Units > 9) Context.RaiseError("Too many");
          Context.LogMessage("Checked");
          thisStepValidator.Validate(thisStep);
        postActions: [Save]
        exceptionHandler: Refuse
      - name: showBasket
        type: Backchannel Event
        inputMapping: "[[Order]]"
        next: []
      - name: Refuse
        type: Message
        message: "[[SystemError]].Message."
