conversations:
  - name: a customer signs in once, pays a late bill and changes plan
    actions:
      CheckPin:
        $sequence:
          - { valid: false }
          - { valid: true, firstName: Derya, years: 3, plan: Creek }
      GetBills:
        bills:
          - { amount: 18, paid: true, daysLate: 0 }
          - { amount: 18, paid: false, daysLate: 12 }
          - { amount: 21.5, paid: false, daysLate: 0 }
      PayBills: { receipt: R-5521 }
      SwitchPlan: { starts: 1 June }
    turns:
      - user: What do I owe?
        intent: CheckBill
        expect: { said: [Welcome to Marlin Mobile., "What is your mobile number?"] }
      - user: "555"
        expect: { said: [A mobile number has eleven digits and starts with 0., "What is your mobile number?"] }
      - user: 0770 090-0123
        expect:
          said: ["What is your PIN?"]
          variables: { LineNumber: "07700900123" }
      - user: "1111"
        expect: { said: ["That PIN is wrong. Tries left: 2.", "What is your PIN?"] }
      - user: "0420"
        expect:
          said:
            - Thank you, Derya. You are a Silver customer.
            - "You owe 43.50 EUR. Late bills: 1."
            - Shall I charge your saved card?
          calls: [CheckPin, GetBills]
          variables: { Pin: null, LateFee: 4 }
      - user: perhaps
        expect: { said: [Please answer yes or no., "Shall I charge your saved card?"], calls: [] }
      - user: "Yes"
        expect: { said: [Paid. Your receipt is R-5521.], calls: [PayBills] }
      - user: I need more data
        intent: ChangePlan
        expect: { said: ["How many gigabytes do you use in a month?"] }
      - user: "25"
        expect: { said: ["Bay fits, at 18 EUR a month. Shall I switch you?"] }
      - user: "y"
        expect: { said: [You are on Bay from 1 June.], calls: [SwitchPlan] }

  - name: a caller is known by the SIP header, and an intent's entity lasts for one pass
    host: { activity: { channelData: { SipInfo: { Headers: { X-Caller: "07700900456" } } } } }
    actions:
      CheckPin: { valid: true, firstName: Ola, years: 7, plan: Bay }
      AddCredit: { balance: 112 }
    turns:
      - user: Top up 100
        intent: TopUp
        entities: { amount: 100 }
        expect: { said: [Welcome to Marlin Mobile., "What is your PIN?"] }
      - user: "9090"
        expect:
          said:
            - Thank you, Ola. You are a Gold customer.
            - I added 100 EUR and a bonus of 10 EUR. Your balance is 112 EUR.
      - user: Top up again
        intent: TopUp
        expect: { said: ["How much, from 5 to 100 EUR?"] }
      - user: "60"
        expect:
          said: ["You have added 100 EUR already, and the limit for one conversation is 150 EUR."]
          calls: []
      - user: My phone is gone
        intent: LostPhone
        expect: { said: ["Shall I bar 07700900456 now?"] }
      - user: "yes"
        expect:
          said: [The line is barred. Any shop can give you a new SIM.]
          calls: [BarLine]

  - name: a project entity and a location last, and three misses reach an adviser
    actions:
      FindShops: { shops: [{ address: 4 Quay Street, closes: "18:00" }] }
    turns:
      - user: Is Norway included?
        intent: Roaming
        entities: { country: Norway }
        expect: { said: [Welcome to Marlin Mobile., Roaming in Norway costs 6 EUR a day.] }
      - user: What was the price again?
        intent: Roaming
        expect: { said: [Roaming in Norway costs 6 EUR a day.] }
      - user: Where is a shop?
        intent: FindShop
        expect: { said: ["Share your location, then ask me again."] }
      - user: And now?
        intent: FindShop
        host: { latitude: 53.27, longitude: -9.05 }
        expect: { said: ["The nearest shop is at 4 Quay Street, open until 18:00."] }
      - user: hmm
      - user: what
      - user: no idea
        expect: { said: [I am passing you to an adviser.], status: handedOver }
