conversations:
  - name: signing in leads back to the balance, which is paid in part
    actions: &actions
      FindAccount:
        Number: "00412345"
        FirstName: Ioana
        Email: ioana@example.com
        Phone: "+40700000001"
        Balance: 1250.5
        Tariff: Standard
        LastReading: 4000
        Iban: RO00TEST0000000000000000
      TakePayment: { Reference: P-9, Link: "https://pay.example.com/9" }
      GetInvoices: # as Druid shows a collection
        $entityTypeName$: Invoice_Collection
        items:
          - { $entityTypeName$: Invoice, Number: F-1, Amount: "80", DueOn: "2030-01-05", Paid: true }
          - { $entityTypeName$: Invoice, Number: F-2, Amount: 1000, DueOn: "2030-02-05", Paid: false }
          - { $entityTypeName$: Invoice, Number: F-3, Amount: 250.5, DueOn: "2030-03-05", Paid: false }
      GetTariffs:
        - { Name: Standard, Standing: 10, PerKwh: 1 }
        - { Name: Family, Standing: 60, PerKwh: 0.7 }
      CheckGrid: { Known: true, HoursLeft: 8 }
      SaveReading: { Number: T-1 }
      ReportOutage: { Number: T-2 }
      BookVisit: { Number: T-3 }
      OpenPlan: { Number: T-4 }
      RegisterMove: { Number: T-5 }
      FileComplaint: { Number: T-6 }
    turns:
      - user: What do I owe?
        intent: check_balance
        expect:
          said: ["Hello, this is Power Desk.", "What is your account number?"]
      - user: "12"
        expect:
          said: [An account number has eight digits., "What is your account number?"]
      - user: 0041-2345
      - user: "010671"
        expect:
          said: ["Thank you, Ioana.", "You owe 1,250.50 lei. What next?"]
          calls: [{ action: FindAccount, inputs: { AccountNumber: "00412345", Postcode: "010671", Failures: 1 } }]
      - user: Pay
      - user: "5000"
        expect:
          saidHas: [That is not an amount that you owe.]
      - user: "250.25"
      - user: Debit
        expect:
          said: ["Paid, with reference P-9. You now owe 1000.25 lei."]
  - name: one customer goes through invoices, a reading, tariffs and a plan
    actions: *actions
    turns:
      - { user: Show my invoices, intent: list_invoices }
      - user: "00412345"
      - user: "010671"
        expect:
          said:
            - Thank you, Ioana.
            - "Unpaid invoices: 2."
            - "F-2: 1000 lei, due 05-02-2030"
            - "F-3: 250.5 lei, due 05-03-2030"
            - "Together: 1250.50 lei."
      - { user: I have a reading, intent: submit_reading }
      - user: "3900"
        expect:
          saidHas: [A meter does not run backwards.]
      - user: "4300"
        expect:
          said: [Saved. 300 kWh will cost about 250.5 lei.]
      - { user: Is there a cheaper tariff?, intent: compare_tariffs }
      - user: "300"
        expect:
          said: ["Family would cost 270 lei a month. Switch to it?"]
      - user: "Yes"
        expect:
          calls: [SwitchTariff]
          variables: { Account.Tariff: Family }
      - { user: Can I pay in instalments?, intent: payment_plan }
      - user: "3"
        expect:
          said: ["Month 1: 416.00 lei", "Month 2: 416.00 lei", "Month 3: 418.50 lei", "Do you agree?"]
      - user: "Yes"
        expect:
          said: [Your plan is T-4.]
  - name: a visit is booked in Romanian, at the second try
    language: ro
    actions:
      <<: *actions
      BookVisit: { $sequence: [{ $fail: taken }, { Number: T-3 }] }
    turns:
      - { user: Vreau un tehnician, intent: book_visit }
      - user: "00412345"
      - user: "010671"
      - user: Contor inteligent
      - user: "2030-04-02"
      - user: Evening
        expect:
          said: ["Instalarea din 2030-04-02 costă 170 lei. O programez?"]
      - user: Da
        expect:
          said: [Intervalul tocmai a fost ocupat., "Pentru ce este vizita?"]
      - user: Contor defect
      - user: "2030-04-03"
      - user: Morning
      - user: Da
        expect:
          said: [Programarea are numărul T-3.]
          variables: { Visit.Fee: 0 }
  - name: an intent interrupts a question, and a known outage needs no postcode
    actions: *actions
    turns:
      - { user: Here is my reading, intent: submit_reading }
      - user: "00412345"
      - user: "010671"
      - user: Wait, the power is off
        intent: report_outage
        expect:
          said: ["Can you see a fallen cable, sparks or smoke?"]
      - user: "no"
        expect:
          said: ["We are sorry. We know of it, and expect power back in 8 h."]
  - name: details that have not changed are not saved
    actions: *actions
    turns:
      - { user: New phone number, intent: update_contact }
      - user: "00412345"
      - user: "010671"
      - user: Phone
      - user: 0700 000 001
        expect:
          said: [That is what we have already.]
          calls: []
      - { user: New e-mail, intent: update_contact }
      - user: E-mail
      - user: It is ioana@example.org now
        expect:
          said: [We now have ioana@example.org and +40700000001.]
          calls: [SaveContact]
  - name: a move refuses a final reading that is too low
    actions:
      <<: *actions
      FindAccount: { Number: "00412345", FirstName: Ioana, Balance: 0, LastReading: 4000 }
    turns:
      - { user: I am moving, intent: move_house }
      - user: "00412345"
      - user: "010671"
      - user: "2030-06-01"
      - user: Strada Teilor 4
      - user: Sibiu
      - user: "550001"
      - user: "3000"
        expect:
          said: ["That is below the last reading, 4000.", "What does the old meter show?"]
          calls: []
      - user: "4100"
        expect:
          said: ["From 2030-06-01 we supply Strada Teilor 4, Sibiu. Your reference is T-5."]
  - name: a failed integration without a handler reaches the exception flow
    actions:
      FindAccount: { $fail: timeout }
    turns:
      - { user: I want to pay, intent: pay_bill }
      - user: "00412345"
      - user: "010671"
        expect:
          said: [Our systems are not answering. Please try again later.]
          errorHas: [FindAccount]
  - name: an urgent complaint goes to a person
    actions: *actions
    host: { channel: directline }
    turns:
      - { user: I want to complain, intent: complain }
      - user: Supply
      - user: My father needs his Oxygen machine
        expect:
          said: [Complaint T-6 is urgent., A colleague will be with you shortly.]
          status: handedOver
  - name: the language changes, and the conversation ends with a rating
    turns:
      - user: hmm
        expect:
          variables: { Session.Misses: 1 }
      - { user: Română, intent: change_language }
      - user: Română
        expect:
          said: [Continuăm în română.]
      - { user: Pa, intent: goodbye }
      - user: "5"
        expect:
          said: [La revedere.]
          calls: [SaveRating]
          status: ended
