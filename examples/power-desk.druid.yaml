platform: druid
name: PowerDesk
description: Customer service for an invented electricity supplier.
languages: [en-US, ro]
setVariableErrorSeverity: Raise exception
welcomeFlow: Welcome
intentNotRecognizedFlow: NotRecognized
exceptionFlow: Trouble
entities:
  Login:
    AccountNumber: { type: String, comment: The eight digits at the top of an invoice }
    Postcode: String
    Failures: Integer
  Account:
    Number: String
    FirstName: String
    Email: Email
    Phone: String
    Balance: { type: Decimal, comment: "What the customer owes, in lei" }
    Tariff: String
    LastReading: Integer
    Iban: { type: String, sensitive: true }
  Invoice:
    Number: String
    Amount: Decimal
    DueOn: Date
    Paid: Boolean
  Payment:
    AccountNumber: String
    Amount: Decimal
    Method: String
  Receipt:
    Reference: String
    Link: Url
  Reading:
    AccountNumber: String
    Value: Integer
    Usage: Integer
    Cost: Decimal
  Outage:
    Postcode: String
    Dangerous: Boolean
    Details: String
  Incident:
    Known: Boolean
    HoursLeft: Integer
  Visit:
    AccountNumber: String
    Reason: String
    ReasonName: { type: String, multilingual: true }
    Day: Date
    Slot: String
    Fee: Decimal
  Tariff:
    Name: String
    Standing: Decimal
    PerKwh: Decimal
  Quote:
    Usage: Integer
    Best: String
    Monthly: Decimal
    AccountNumber: String
  Instalment:
    Month: Integer
    Amount: Decimal
  Plan:
    AccountNumber: String
    Months: Integer
    Instalments: { type: Entity List, entity: Instalment }
  Contact:
    AccountNumber: String
    Email: Email
    Phone: String
  Address:
    Street: String
    Town: String
    Postcode: String
  Move:
    AccountNumber: String
    Day: Date
    FinalReading: Integer
    To: { type: Entity, entity: Address }
  Complaint:
    Topic: String
    Text: String
    Priority: Integer
    Channel: String
  Ticket:
    Number: String
  Session:
    Misses: Integer
    Rating: Integer
integrations:
  FindAccount: { request: Login, response: Account }
  GetInvoices: { request: Login, response: InvoiceList }
  TakePayment: { request: Payment, response: Receipt }
  SaveReading: { request: Reading, response: Ticket }
  CheckGrid: { request: Outage, response: Incident }
  ReportOutage: { request: Outage, response: Ticket }
  BookVisit: { request: Visit, response: Ticket }
  GetTariffs: { response: TariffList }
  SwitchTariff: { request: Quote, response: Ticket }
  OpenPlan: { request: Plan, response: Ticket }
  SaveContact: { request: Contact }
  RegisterMove: { request: Move, response: Ticket }
  FileComplaint: { request: Complaint, response: Ticket }
  SaveRating: { request: Session }
flows:
  - name: Welcome
    steps:
      - name: Greet
        type: Message
        setVariables: |
          [[Session]].Misses = 0
          [[Login]].Failures = 0
        message:
          en-US: Hello, this is Power Desk.
          ro: Bună ziua, aici Power Desk.
  - name: NotRecognized
    steps:
      - name: CountMiss
        type: Action
        setVariables: |
          [[Session]].Misses = [[Session]].Misses + 1
        next:
          - { when: "[[Session]].Misses >= 3", to: OfferPerson }
          - { to: Explain }
      - name: Explain
        type: Message
        message:
          en-US: I can help with bills, readings, outages, visits, tariffs and moving house.
          ro: Vă pot ajuta cu facturi, indexuri, avarii, vizite, tarife și mutări.
        next: []
      - name: OfferPerson
        type: Trigger Flow
        setVariables: |
          [[Session]].Misses = 0
        message:
          en-US: I am not getting this right.
          ro: Nu reușesc să vă înțeleg.
        subflow: TalkToPerson
  - name: Trouble
    steps:
      - name: Sort
        type: Action
        next:
          - { when: '[[SystemError]].ExceptionType == "ConnectorError"', to: SystemsDown }
          - { when: '[[SystemError]].ExceptionType == "ExceededAttempts"', to: GiveUp }
          - { to: Apologise }
      - name: SystemsDown
        type: Message
        message:
          en-US: Our systems are not answering. Please try again later.
          ro: Sistemele noastre nu răspund. Încercați mai târziu.
        next: []
      - name: GiveUp
        type: Message
        message:
          en-US: Let us leave that for now.
          ro: Să lăsăm asta deocamdată.
        next: []
      - name: Apologise
        type: Message
        message:
          en-US: Something went wrong on our side.
          ro: A apărut o eroare la noi.
  - name: SignIn
    description: Finds the account, then goes back to the flow that asked for it
    steps:
      - name: CheckLock
        type: Action
        next:
          - { when: "[[Login]].Failures >= 3", to: Locked }
          - { to: AskAccount }
      - name: AskAccount
        type: Prompt
        message:
          en-US: What is your account number?
          ro: Care este numărul contului?
        inputMapping: "@typed"
      - name: CleanAccount
        type: Action
        setVariables: |
          // People copy the number with its spaces and dashes.
          [[Login]].AccountNumber = @typed.replaceAll(" ", "").replaceAll("-", "")
        next:
          - { when: "[[Login]].AccountNumber.length == 8", to: AskPostcode }
          - { to: BadAccount }
      - name: BadAccount
        type: Message
        setVariables: |
          [[Login]].Failures = [[Login]].Failures + 1
        message:
          en-US: An account number has eight digits.
          ro: Numărul contului are opt cifre.
        next: CheckLock
      - name: AskPostcode
        type: Prompt
        message:
          en-US: And your postcode?
          ro: Și codul poștal?
        inputMapping: "[[Login]].Postcode"
        postActions: [FindAccount]
        next:
          - { when: "[[Account]].Number != null", to: SignedIn }
          - { to: NoMatch }
      - name: NoMatch
        type: Message
        setVariables: |
          [[Login]].Failures = [[Login]].Failures + 1
        message:
          en-US: Those details match no account.
          ro: Datele nu corespund niciunui cont.
        next: CheckLock
      - name: SignedIn
        type: Trigger Flow
        setVariables: |
          [[Login]].Failures = 0
        message:
          en-US: Thank you, [[Account]].FirstName.
          ro: Mulțumesc, [[Account]].FirstName.
        inputMapping: "[[ConversationInfo]].PreviousFlow.FlowId"
      - name: Locked
        type: Trigger Flow
        message:
          en-US: I could not sign you in.
          ro: Nu v-am putut autentifica.
        subflow: TalkToPerson
  - name: Balance
    intent: check_balance
    description: Tells the customer what they owe
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: CheckBalance }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: CheckBalance
        type: Action
        next:
          - { when: "[[Account]].Balance > 0", to: Owing }
          - { when: "[[Account]].Balance < 0", to: InCredit }
          - { to: Settled }
      - name: InCredit
        type: Message
        setVariables: |
          @credit = -[[Account]].Balance
        message:
          en-US: You are @credit lei in credit.
          ro: Aveți un credit de @credit lei.
        next: []
      - name: Settled
        type: Message
        message:
          en-US: You owe nothing.
          ro: Nu aveți nimic de plată.
        next: []
      - name: Owing
        type: Choice
        message:
          en-US: You owe {{FormatDecimal [[Account]].Balance format="#,#0.00"}} lei. What next?
          ro: Aveți de plată {{FormatDecimal [[Account]].Balance format="#,#0.00"}} lei. Ce facem?
        choices:
          - { en-US: Pay, ro: Plătesc }
          - { en-US: Spread it, ro: În rate }
          - { en-US: Nothing, ro: Nimic }
        inputMapping: "@option"
        next:
          - { when: { en-US: '@option == "Pay"', ro: '@option == "Plătesc"' }, to: ToPayment }
          - { when: { en-US: '@option == "Spread it"', ro: '@option == "În rate"' }, to: ToPlan }
          - { to: Done }
      - name: ToPayment
        type: Trigger Flow
        subflow: Pay
      - name: ToPlan
        type: Trigger Flow
        subflow: Instalments
      - name: Done
        type: Message
        message:
          en-US: Very well.
          ro: Prea bine.
  - name: Invoices
    intent: list_invoices
    description: Lists the unpaid invoices
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: Fetch }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: Fetch
        type: Action
        preActions: [GetInvoices]
        exceptionHandler: Unavailable
      - name: KeepUnpaid
        type: Action
        preActions:
          - internal: FilterEntityList
            parameters:
              EntityListName: InvoiceList
              Conditions: [{ Expression: "[[Invoice]].Paid", Operator: Inequality, ValueExpression: true }]
        next:
          - { when: "[[InvoiceList]].Count == 0", to: AllPaid }
          - { to: Heading }
      - name: Heading
        type: Message
        message:
          en-US: "Unpaid invoices: [[InvoiceList]].Count."
          ro: "Facturi neplătite: [[InvoiceList]].Count."
      - name: Lines
        type: Message
        repeater: "[[InvoiceList]]"
        message:
          en-US: '[[Invoice]].Number: [[Invoice]].Amount lei, due {{FormatDateTime [[Invoice]].DueOn format="dd-MM-yyyy"}}'
          ro: '[[Invoice]].Number: [[Invoice]].Amount lei, până la {{FormatDateTime [[Invoice]].DueOn format="dd-MM-yyyy"}}'
      - name: Total
        type: Message
        setVariables: |
          @total = (function () {
            let sum = 0;
            for (let i = 0; i < [[InvoiceList]].Count; i++) sum += [[InvoiceList]][i].Amount;
            return sum.toFixed(2);
          })()
        message:
          en-US: "Together: @total lei."
          ro: "În total: @total lei."
        next: []
      - name: AllPaid
        type: Message
        message:
          en-US: All your invoices are paid.
          ro: Toate facturile sunt plătite.
        next: []
      - name: Unavailable
        type: Message
        message:
          en-US: I cannot fetch invoices now. Write to bills@example.com for a copy.
          ro: Nu pot aduce facturile acum. Scrieți la bills@example.com pentru o copie.
  - name: Pay
    intent: pay_bill
    description: Takes a payment
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: CheckDebt }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: CheckDebt
        type: Action
        next:
          - { when: "[[Account]].Balance > 0", to: AskAmount }
          - { to: NothingDue }
      - name: NothingDue
        type: Message
        message:
          en-US: There is nothing to pay.
          ro: Nu este nimic de plată.
        next: []
      - name: AskAmount
        type: Prompt
        message:
          en-US: How much of the [[Account]].Balance lei will you pay?
          ro: Cât plătiți din cei [[Account]].Balance lei?
        inputMapping: "[[Payment]].Amount"
        attempts: 3
        next:
          - { when: "[[Payment]].Amount <= 0 || [[Payment]].Amount > [[Account]].Balance", to: BadAmount }
          - { to: AskMethod }
      - name: BadAmount
        type: Message
        message:
          en-US: That is not an amount that you owe.
          ro: Nu datorați această sumă.
        next: AskAmount
      - name: AskMethod
        type: Choice
        message:
          en-US: By card or by direct debit?
          ro: Cu cardul sau prin debit direct?
        choices: [Card, Debit]
        inputMapping: "[[Payment]].Method"
        next:
          - { when: '[[Payment]].Method == "Debit" && [[Account]].Iban == null', to: NoMandate }
          - { to: Charge }
      - name: NoMandate
        type: Message
        setVariables: |
          [[Payment]].Method = "Card"
        message:
          en-US: We hold no bank details for you, so I will use a card.
          ro: Nu avem datele dvs. bancare, așa că folosim cardul.
      - name: Charge
        type: Action
        setVariables: |
          [[Payment]].AccountNumber = [[Account]].Number
        preActions: [TakePayment]
        exceptionHandler:
          - { when: '[[SystemError]].ExceptionType == "ConnectorError"', to: Declined }
        next:
          - { when: '[[Payment]].Method == "Card"', to: SendLink }
          - { to: Debited }
      - name: SendLink
        type: Message
        message:
          en-US: "Finish the payment here: [[Receipt]].Link"
          ro: "Finalizați plata aici: [[Receipt]].Link"
        next: []
      - name: Debited
        type: Message
        setVariables: |
          [[Account]].Balance = Math.round(([[Account]].Balance - [[Payment]].Amount) * 100) / 100
        message:
          en-US: Paid, with reference [[Receipt]].Reference. You now owe [[Account]].Balance lei.
          ro: Plătit, cu referința [[Receipt]].Reference. Mai aveți de plată [[Account]].Balance lei.
        next: []
      - name: Declined
        type: Message
        message:
          en-US: The payment did not go through, and nothing was taken.
          ro: Plata nu a reușit și nu s-a reținut nimic.
  - name: MeterReading
    intent: submit_reading
    description: Records a meter reading
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: AskReading }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: AskReading
        type: Prompt
        message:
          en-US: The last reading was [[Account]].LastReading. What does the meter show?
          ro: Ultimul index a fost [[Account]].LastReading. Ce arată contorul?
        inputMapping: "[[Reading]].Value"
        attempts: 2
        exceptionHandler: WhereToLook
      - name: Measure
        type: Action
        setVariables: |
          [[Reading]].Usage = [[Reading]].Value - [[Account]].LastReading
        next:
          - { when: "[[Reading]].Usage < 0", to: TooLow }
          - { when: "[[Reading]].Usage > 2000", to: AskSure }
          - { to: Price }
      - name: TooLow
        type: Message
        message:
          en-US: A meter does not run backwards.
          ro: Contorul nu merge înapoi.
        next: AskReading
      - name: AskSure
        type: Choice
        message:
          en-US: That is [[Reading]].Usage kWh, which is a lot. Is it right?
          ro: Sunt [[Reading]].Usage kWh, adică mult. Este corect?
        choices:
          - { en-US: Yes, ro: Da }
          - { en-US: No, ro: Nu }
        inputMapping: "@option"
        next:
          - { when: { en-US: '@option == "Yes"', ro: '@option == "Da"' }, to: Price }
          - { to: AskReading }
      - name: Price
        type: Action
        setVariables: |
          [[Reading]].AccountNumber = [[Account]].Number
          [[Reading]].Cost = (function () {
            // The price per kWh rises in three bands.
            const usage = [[Reading]].Usage;
            let cost = Math.min(usage, 100) * 0.68;
            if (usage > 100) cost += (Math.min(usage, 255) - 100) * 0.8;
            if (usage > 255) cost += (usage - 255) * 1.3;
            return Math.round(cost * 100) / 100;
          })()
        postActions: [SaveReading]
      - name: Saved
        type: Message
        setVariables: |
          [[Account]].LastReading = [[Reading]].Value
        message:
          en-US: Saved. [[Reading]].Usage kWh will cost about [[Reading]].Cost lei.
          ro: Am salvat. [[Reading]].Usage kWh vor costa circa [[Reading]].Cost lei.
        next: []
      - name: WhereToLook
        type: Message
        message:
          en-US: Send me the black digits of the meter when you have them.
          ro: Trimiteți-mi cifrele negre de pe contor când le aveți.
  - name: PowerCut
    intent: report_outage
    description: Looks up or reports a power cut
    steps:
      - name: AskDanger
        type: Prompt
        message:
          en-US: Can you see a fallen cable, sparks or smoke?
          ro: Vedeți un cablu căzut, scântei sau fum?
        inputMapping: "[[Outage]].Dangerous"
        disableIntentSwitch: true
        next:
          - { when: "[[Outage]].Dangerous", to: Danger }
          - { to: AskWhere }
      - name: Danger
        type: Trigger Flow
        message:
          en-US: Keep ten metres away and call 112.
          ro: Stați la zece metri și sunați la 112.
        subflow: TalkToPerson
      - name: AskWhere
        type: Prompt
        setVariables: |
          [[Outage]].Postcode = [[Account]].Number != null ? [[Login]].Postcode : null
        message:
          en-US: What is the postcode there?
          ro: Care este codul poștal de acolo?
        inputMapping: "[[Outage]].Postcode"
        skipIfKnown: true
      - name: LookUp
        type: Action
        preActions: [CheckGrid]
        exceptionHandler: AskDetails
        next:
          - { when: "[[Incident]].Known == true", to: Known }
          - { to: AskDetails }
      - name: Known
        type: Message
        message:
          en-US: We know of it, and expect power back in [[Incident]].HoursLeft h.
          ro: Știm de avarie și estimăm revenirea în [[Incident]].HoursLeft h.
        codeExtension:
          en-US: |
            if ([[Incident]].HoursLeft > 6) thisStep.Message = "We are sorry. " + thisStep.Message;
            thisStepValidator.Validate(thisStep);
          ro: |
            if ([[Incident]].HoursLeft > 6) thisStep.Message = "Ne pare rău. " + thisStep.Message;
            thisStepValidator.Validate(thisStep);
        next: []
      - name: AskDetails
        type: Prompt
        message:
          en-US: What happened, and are your neighbours affected?
          ro: Ce s-a întâmplat? Sunt afectați și vecinii?
        inputMapping: "[[Outage]].Details"
        postActions: [ReportOutage]
      - name: Reported
        type: Message
        message:
          en-US: Reported as [[Ticket]].Number.
          ro: Am înregistrat sesizarea [[Ticket]].Number.
  - name: Technician
    intent: book_visit
    description: Books a technician
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: AskReason }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: AskReason
        type: Choice
        message:
          en-US: What is the visit for?
          ro: Pentru ce este vizita?
        choices:
          - { en-US: Faulty meter, ro: Contor defect }
          - { en-US: Smart meter, ro: Contor inteligent }
        inputMapping: "@option"
        next:
          - { when: { en-US: '@option == "Faulty meter"', ro: '@option == "Contor defect"' }, to: Repair }
          - { to: Install }
      - name: Repair
        type: Action
        setVariables:
          - { key: "[[Visit]].Reason", value: '"repair"' }
          - { key: "[[Visit]].ReasonName", value: { en-US: '"The repair"', ro: '"Reparația"' } }
          - { key: "[[Visit]].Fee", value: 0 }
        next: AskDay
      - name: Install
        type: Action
        setVariables:
          - { key: "[[Visit]].Reason", value: '"install"' }
          - { key: "[[Visit]].ReasonName", value: { en-US: '"The installation"', ro: '"Instalarea"' } }
          - { key: "[[Visit]].Fee", value: 120 }
      - name: AskDay
        type: Prompt
        message:
          en-US: On which day?
          ro: În ce zi?
        inputMapping: "[[Visit]].Day"
        attempts: 3
      - name: AskSlot
        type: Choice
        message:
          en-US: At what time? Evenings cost 50 lei more.
          ro: La ce oră? Seara costă cu 50 de lei mai mult.
        choices: [Morning, Afternoon, Evening]
        inputMapping: "[[Visit]].Slot"
      - name: Summary
        type: Choice
        setVariables: |
          [[Visit]].AccountNumber = [[Account]].Number
          [[Visit]].Fee = [[Visit]].Fee + ([[Visit]].Slot == "Evening" ? 50 : 0)
        message:
          en-US: "[[Visit]].ReasonName on [[Visit]].Day costs [[Visit]].Fee lei. Shall I book it?"
          ro: "[[Visit]].ReasonName din [[Visit]].Day costă [[Visit]].Fee lei. O programez?"
        choices:
          - { en-US: Yes, ro: Da }
          - { en-US: No, ro: Nu }
        inputMapping: "@option"
        next:
          - { when: { en-US: '@option == "Yes"', ro: '@option == "Da"' }, to: Book }
          - { to: Dropped }
      - name: Book
        type: Message
        preActions: [BookVisit]
        message:
          en-US: Booked as [[Ticket]].Number.
          ro: Programarea are numărul [[Ticket]].Number.
        exceptionHandler: Taken
        next: []
      - name: Taken
        type: Message
        message:
          en-US: That time has just been taken.
          ro: Intervalul tocmai a fost ocupat.
        next: AskReason
      - name: Dropped
        type: Message
        setVariables: |
          [[Visit]] = null
        message:
          en-US: Nothing was booked.
          ro: Nu am programat nimic.
  - name: Tariffs
    intent: compare_tariffs
    description: Finds the cheapest tariff, and switches to it
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: AskUsage }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: AskUsage
        type: Prompt
        message:
          en-US: How many kWh do you use in a month?
          ro: Câți kWh consumați pe lună?
        inputMapping: "[[Quote]].Usage"
        postActions: [GetTariffs]
        next:
          - { when: "[[TariffList]] == null || [[TariffList]].Count == 0", to: NoTariffs }
          - { to: Compare }
      - name: NoTariffs
        type: Message
        message:
          en-US: No tariffs are on offer today.
          ro: Astăzi nu avem tarife în ofertă.
        next: []
      - name: Compare
        type: Action
        setVariables: |
          [[Quote]].Best = (function () {
            let best = null;
            let lowest = 0;
            for (let i = 0; i < [[TariffList]].Count; i++) {
              const monthly = [[TariffList]][i].Standing + [[TariffList]][i].PerKwh * [[Quote]].Usage;
              if (best == null || monthly < lowest) {
                best = [[TariffList]][i].Name;
                lowest = monthly;
              }
            }
            [[Quote]].Monthly = Math.round(lowest);
            return best;
          })()
        next:
          - { when: "[[Quote]].Best == [[Account]].Tariff", to: AlreadyBest }
          - { to: Offer }
      - name: AlreadyBest
        type: Message
        message:
          en-US: You are on the cheapest tariff already.
          ro: Aveți deja cel mai ieftin tarif.
        next: []
      - name: Offer
        type: Choice
        message:
          en-US: "[[Quote]].Best would cost [[Quote]].Monthly lei a month. Switch to it?"
          ro: "[[Quote]].Best ar costa [[Quote]].Monthly lei pe lună. Treceți la el?"
        choices:
          - { en-US: Yes, ro: Da }
          - { en-US: No, ro: Nu }
        inputMapping: "@option"
        next:
          - { when: { en-US: '@option == "Yes"', ro: '@option == "Da"' }, to: Switch }
          - { to: Stay }
      - name: Switch
        type: Action
        setVariables: |
          [[Quote]].AccountNumber = [[Account]].Number
        preActions: [SwitchTariff]
      - name: Switched
        type: Message
        setVariables: |
          [[Account]].Tariff = [[Quote]].Best
        message:
          en-US: You are now on [[Account]].Tariff.
          ro: Acum aveți tariful [[Account]].Tariff.
        next: []
      - name: Stay
        type: Message
        message:
          en-US: You stay on [[Account]].Tariff.
          ro: Rămâneți la tariful [[Account]].Tariff.
  - name: Instalments
    intent: payment_plan
    description: Spreads a debt over several months
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: CheckSize }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: CheckSize
        type: Action
        next:
          - { when: "[[Account]].Balance >= 300", to: AskMonths }
          - { to: TooSmall }
      - name: TooSmall
        type: Message
        message:
          en-US: Plans start at 300 lei.
          ro: Eșalonarea începe de la 300 de lei.
        next: []
      - name: AskMonths
        type: Prompt
        message:
          en-US: Over how many months, from 2 to 6?
          ro: În câte luni, de la 2 la 6?
        inputMapping: "[[Plan]].Months"
        attempts: 3
        next:
          - { when: "[[Plan]].Months >= 2 && [[Plan]].Months <= 6", to: Divide }
          - { to: AskMonths }
      - name: Divide
        type: Action
        setVariables: |
          [[Plan]].AccountNumber = [[Account]].Number
          [[Plan]].Instalments = (function () {
            // Whole lei each month, and what is left over in the last.
            const each = Math.floor([[Account]].Balance / [[Plan]].Months);
            let instalments = EntityFactory.CreateCollection("Instalment");
            for (let month = 1; month <= [[Plan]].Months; month++) {
              let instalment = EntityFactory.CreateEntityByName("Instalment");
              instalment.Month = month;
              instalment.Amount = month < [[Plan]].Months ? each : [[Account]].Balance - each * (month - 1);
              instalments.Add(instalment);
            }
            return instalments;
          })()
      - name: Schedule
        type: Message
        repeater: "[[Plan]].Instalments"
        message:
          en-US: 'Month [[Instalment]].Month: {{FormatDecimal [[Instalment]].Amount format="0.00"}} lei'
          ro: 'Luna [[Instalment]].Month: {{FormatDecimal [[Instalment]].Amount format="0.00"}} lei'
      - name: Agree
        type: Choice
        message:
          en-US: Do you agree?
          ro: Sunteți de acord?
        choices:
          - { en-US: Yes, ro: Da }
          - { en-US: No, ro: Nu }
        inputMapping: "@option"
        next:
          - { when: { en-US: '@option == "Yes"', ro: '@option == "Da"' }, to: Open }
          - { to: Refused }
      - name: Open
        type: Message
        preActions: [OpenPlan]
        message:
          en-US: Your plan is [[Ticket]].Number.
          ro: Eșalonarea are numărul [[Ticket]].Number.
        next: []
      - name: Refused
        type: Message
        setVariables: |
          [[Plan]] = null
        message:
          en-US: No plan was opened.
          ro: Nu am deschis nicio eșalonare.
  - name: ContactDetails
    intent: update_contact
    description: Changes the e-mail address or phone number
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: AskWhich }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: AskWhich
        type: Choice
        setVariables: |
          [[Contact]].AccountNumber = [[Account]].Number
          [[Contact]].Email = [[Account]].Email
          [[Contact]].Phone = [[Account]].Phone
        message:
          en-US: What has changed?
          ro: Ce s-a schimbat?
        choices:
          - E-mail
          - { en-US: Phone, ro: Telefon }
        inputMapping: "@option"
        next:
          - { when: '@option == "E-mail"', to: AskEmail }
          - { to: AskPhone }
      - name: AskEmail
        type: Prompt
        message:
          en-US: What is the new address?
          ro: Care este noua adresă?
        inputMapping: "[[Contact]].Email"
        attempts: 2
        next: Save
      - name: AskPhone
        type: Prompt
        message:
          en-US: What is the new number?
          ro: Care este noul număr?
        inputMapping: "@typed"
      - name: CleanPhone
        type: Action
        setVariables: |
          [[Contact]].Phone = (function () {
            const digits = @typed.replaceAll(" ", "");
            if (digits.startsWith("+40")) return digits;
            return digits.startsWith("0") ? "+4" + digits : null;
          })()
        next:
          - { when: "[[Contact]].Phone != null && [[Contact]].Phone.length == 12", to: Save }
          - { to: BadPhone }
      - name: BadPhone
        type: Message
        message:
          en-US: That is not a Romanian phone number.
          ro: Acesta nu este un număr de telefon din România.
        next: []
      - name: Save
        type: Action
        setVariables: |
          @changed = (function () {
            if ([[Contact]].Email != [[Account]].Email || [[Contact]].Phone != [[Account]].Phone) return true;
            thisStep.Metadata.PostActions?.Clear();
            thisStep.DebugMessage = "Nothing changed, so nothing was saved";
            return false;
          })()
        postActions: [SaveContact]
        next:
          - { when: '@changed == "true"', to: Saved }
          - { to: Same }
      - name: Saved
        type: Message
        setVariables: |
          [[Account]].Email = [[Contact]].Email
          [[Account]].Phone = [[Contact]].Phone
        message:
          en-US: We now have [[Account]].Email and [[Account]].Phone.
          ro: Acum avem [[Account]].Email și [[Account]].Phone.
        next: []
      - name: Same
        type: Message
        message:
          en-US: That is what we have already.
          ro: Pe acestea le avem deja.
  - name: MovingHouse
    intent: move_house
    description: Moves the supply to a new address
    steps:
      - name: Start
        type: Action
        next:
          - { when: "[[Account]].Number == null", to: SignIn }
          - { to: CheckDebt }
      - name: SignIn
        type: Trigger Flow
        subflow: SignIn
      - name: CheckDebt
        type: Action
        next:
          - { when: "[[Account]].Balance > 1000", to: PayFirst }
          - { to: AskDay }
      - name: PayFirst
        type: Trigger Flow
        message:
          en-US: Before a move, the debt has to be under 1000 lei.
          ro: Înainte de mutare, datoria trebuie să fie sub 1000 de lei.
        subflow: Pay
      - name: AskDay
        type: Prompt
        message:
          en-US: When do you move?
          ro: Când vă mutați?
        inputMapping: "[[Move]].Day"
      - name: AskStreet
        type: Prompt
        message:
          en-US: What is the new street and number?
          ro: Care sunt strada și numărul?
        inputMapping: "[[Move]].To.Street"
      - name: AskTown
        type: Prompt
        message:
          en-US: In which town?
          ro: În ce localitate?
        inputMapping: "[[Move]].To.Town"
      - name: AskPostcode
        type: Prompt
        message:
          en-US: And the postcode?
          ro: Și codul poștal?
        inputMapping: "[[Move]].To.Postcode"
      - name: AskReading
        type: Prompt
        message:
          en-US: What does the old meter show?
          ro: Ce arată contorul vechi?
        inputMapping: "[[Move]].FinalReading"
      - name: Register
        type: Action
        setVariables: |
          [[Move]].AccountNumber = [[Account]].Number
        codeExtension: |
          if ([[Move]].FinalReading < [[Account]].LastReading) Context.RaiseError("The final reading is below the last one.");
          thisStepValidator.Validate(thisStep);
        postActions: [RegisterMove]
        exceptionHandler:
          - { when: '[[SystemError]].ExceptionType == "OtherException"', to: TooLow }
      - name: Registered
        type: Message
        message:
          en-US: From [[Move]].Day we supply [[Move]].To.Street, [[Move]].To.Town. Your reference is [[Ticket]].Number.
          ro: Din [[Move]].Day furnizăm la [[Move]].To.Street, [[Move]].To.Town. Referința este [[Ticket]].Number.
        next: []
      - name: TooLow
        type: Message
        message:
          en-US: That is below the last reading, [[Account]].LastReading.
          ro: Este sub ultimul index, [[Account]].LastReading.
        next: AskReading
  - name: Complaints
    intent: complain
    description: Files a complaint
    steps:
      - name: AskTopic
        type: Choice
        message:
          en-US: What is it about?
          ro: Despre ce este vorba?
        choices: [Billing, Supply, Staff]
        inputMapping: "[[Complaint]].Topic"
      - name: AskText
        type: Prompt
        message:
          en-US: Tell me what happened.
          ro: Spuneți-mi ce s-a întâmplat.
        inputMapping: "[[Complaint]].Text"
      - name: Rank
        type: Action
        setVariables: |
          [[Complaint]].Channel = [[ChatUser]].ChannelId
          [[Complaint]].Priority = (function () {
            const text = [[Complaint]].Text.toLowerCase();
            if (text.includes("medical") || text.includes("oxygen") || text.includes("oxigen")) return 1;
            return [[Complaint]].Topic == "Supply" ? 2 : 3;
          })()
        postActions: [FileComplaint]
        next:
          - { when: "[[Complaint]].Priority == 1", to: Urgent }
          - { to: Filed }
      - name: Urgent
        type: Trigger Flow
        message:
          en-US: Complaint [[Ticket]].Number is urgent.
          ro: Reclamația [[Ticket]].Number este urgentă.
        subflow: TalkToPerson
      - name: Filed
        type: Message
        setVariables: |
          @days = [[Complaint]].Priority * 5
        message:
          en-US: We will answer complaint [[Ticket]].Number within @days days.
          ro: Răspundem la reclamația [[Ticket]].Number în @days zile.
  - name: Language
    intent: change_language
    description: Switches between English and Romanian
    steps:
      - name: AskLanguage
        type: Choice
        message: English / Română?
        choices: [English, Română]
        inputMapping: "@option"
      - name: Switch
        type: Action
        setVariables: |
          [[ChatUser]].Language = @option == "English" ? "en-US" : "ro"
      - name: Switched
        type: Message
        message:
          en-US: We will go on in English.
          ro: Continuăm în română.
  - name: TalkToPerson
    intent: talk_to_person
    description: Hands the conversation to a person
    steps:
      - name: CheckChannel
        type: Action
        next:
          - { when: '[[ChatUser]].ChannelId == "sms"', to: GivePhone }
          - { to: HandOver }
      - name: GivePhone
        type: Message
        message:
          en-US: Please call us on 0800 000 000.
          ro: Sunați-ne la 0800 000 000.
        next: []
      - name: HandOver
        type: Message
        message:
          en-US: A colleague will be with you shortly.
          ro: Un coleg vă răspunde imediat.
        postActions: [ConnectToHelpdeskAgent]
  - name: Goodbye
    intent: goodbye
    description: Asks for a rating, and ends the conversation
    steps:
      - name: AskRating
        type: Prompt
        message:
          en-US: From 1 to 5, how did I do?
          ro: De la 1 la 5, cum m-am descurcat?
        inputMapping: "[[Session]].Rating"
        attempts: 1
        exceptionHandler: Farewell
        next:
          - { when: "[[Session]].Rating >= 1 && [[Session]].Rating <= 5", to: Record }
          - { to: Farewell }
      - name: Record
        type: Action
        preActions: [SaveRating]
        exceptionHandler: true # a lost rating is no reason to trouble the customer
      - name: Farewell
        type: Message
        message:
          en-US: Goodbye.
          ro: La revedere.
        postActions:
          - { internal: ChangeConversation, parameters: 0 }
