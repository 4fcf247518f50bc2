# Customer care for a mobile operator: bills, top-ups, plans, roaming, a lost phone and shops.
platform: knovvu
name: MobileCare
language: en-US
dynamicVariables: |
  // Slots that the flows fill.
  LineNumber = null
  Pin = null
  Answer = null
  CustomerTier = null
  // Worked out on every use.
  CallerId = activity.channelData.SipInfo.Headers['X-Caller']
  MaxAttempts = 3
  LateFee = context.dynamic.CustomerTier === 'Gold' ? 0 : 4
projectEntities: [country]
flows:
  - name: Main
    nodes:
      - name: FirstVisit
        type: Condition
        branches:
          - { when: "typeof signedIn === 'undefined'", to: Prepare }
        else: Care
      - name: Prepare
        type: Code
        code: |
          signedIn = false;
          misses = 0;
          toppedUp = 0;
          lineBarred = false;
      - type: Say
        text: Welcome to Marlin Mobile.
      - name: Care
        type: Virtual Agent
        noMatch: CountMiss
      - type: Variable
        operation: misses = 0
      - type: End
      - name: CountMiss
        type: Variable
        operation: misses = misses + 1
      - type: Condition
        branches:
          - { when: "%misses >= %MaxAttempts", to: GiveUp }
      - type: Say
        text: I can help with your bill, a top-up, your plan, roaming, a lost phone or finding a shop.
      - type: End
      - name: GiveUp
        type: Subflow
        flow: ToAdviser

  - name: SignIn
    description: Leaves signedIn true, or false after three wrong PINs.
    nodes:
      - type: Condition
        branches:
          - { when: "%signedIn", to: Done }
          - { when: "%CallerId", to: UseCallerId }
      - name: AskLine
        type: Input
        text: What is your mobile number?
        variable: LineNumber
      - type: Code
        code: |
          // People type spaces and dashes; the leading zero matters.
          const digits = String(context.dynamic.LineNumber).replace(/\D/g, '');
          context.dynamic.LineNumber = digits;
          lineLooksRight = digits.length === 11 && digits.startsWith('0');
      - type: Condition
        branches:
          - { when: "%lineLooksRight", to: ResetAttempts }
      - type: Say
        text: A mobile number has eleven digits and starts with 0.
        next: AskLine
      - name: UseCallerId
        type: Variable
        operation: context.dynamic.LineNumber = String(context.dynamic.CallerId)
      - name: ResetAttempts
        type: Variable
        operation: pinAttempts = 0
      - name: AskPin
        type: Input
        text: What is your PIN?
        variable: Pin
      - name: CheckPin
        type: HTTP
        method: POST
        url: https://care.example.com/lines/%LineNumber/sessions
        body: { pin: "%Pin" }
        output: account
      - type: Code
        code: |
          context.dynamic.Pin = null;
          signedIn = account.valid === true;
          pinAttempts += 1;
          attemptsLeft = context.dynamic.MaxAttempts - pinAttempts;
      - type: Condition
        branches:
          - { when: "%signedIn", to: WorkOutTier }
          - { when: "%attemptsLeft > 0", to: WrongPin }
      - type: Say
        text: That was the last try, so I cannot open this account.
        next: Done
      - name: WrongPin
        type: Say
        text: "That PIN is wrong. Tries left: %attemptsLeft."
        next: AskPin
      - name: WorkOutTier
        type: Code
        code: |
          if (account.years >= 5) context.dynamic.CustomerTier = 'Gold';
          else if (account.years >= 2) context.dynamic.CustomerTier = 'Silver';
          else context.dynamic.CustomerTier = 'Standard';
      - type: Say
        text: Thank you, %account.firstName. You are a %CustomerTier customer.
      - name: Done
        type: End

  - name: Bill
    intent: CheckBill
    nodes:
      - { type: Subflow, flow: SignIn }
      - type: Condition
        branches:
          - { when: "!%signedIn", to: Done }
      - name: GetBills
        type: HTTP
        method: GET
        url: https://care.example.com/lines/%LineNumber/bills
        output: statement
      - type: Code
        code: |
          amountDue = 0;
          lateBills = 0;
          for (const bill of statement.bills) {
            if (bill.paid) continue;
            amountDue += bill.amount;
            if (bill.daysLate > 0) lateBills += 1;
          }
          amountDue += lateBills * context.dynamic.LateFee;
          amountText = Number(amountDue).toFixed(2);
      - type: Condition
        branches:
          - { when: "%amountDue > 0", to: TellAmount }
      - type: Say
        text: Your account is 100% paid up.
        next: Done
      - name: TellAmount
        type: Say
        text: "You owe %amountText EUR. Late bills: %lateBills."
      - type: Variable
        operation: question = 'Shall I charge your saved card?'
      - { type: Subflow, flow: Confirm }
      - type: Condition
        branches:
          - { when: "%confirmed", to: PayBills }
        else: Done
      - name: PayBills
        type: HTTP
        method: POST
        url: https://care.example.com/lines/%LineNumber/payments
        body: { amount: "%amountText" }
        output: payment
      - type: Say
        text: Paid. Your receipt is %payment.receipt.
      - name: Done
        type: End

  - name: TopUp
    intent: TopUp
    entities: [amount]
    nodes:
      - type: Variable
        operation: wanted = Number(amount)
      - { type: Subflow, flow: SignIn }
      - name: CheckAmount
        type: Condition
        branches:
          - { when: "!%signedIn", to: Done }
          - { when: "%wanted >= 5 && %wanted <= 100", to: CheckLimit }
      - type: Input
        text: How much, from 5 to 100 EUR?
        variable: Answer
      - type: Variable
        operation: wanted = parseInt(context.dynamic.Answer, 10)
        next: CheckAmount
      - name: CheckLimit
        type: Condition
        branches:
          - { when: "%toppedUp + %wanted > 150", to: OverLimit }
      - name: AddCredit
        type: HTTP
        method: POST
        url: https://care.example.com/lines/%LineNumber/credit
        body: { amount: "%wanted" }
        output: credit
      - type: Code
        code: |
          toppedUp += wanted;
          bonus = context.dynamic.CustomerTier === 'Gold' ? Math.floor(wanted / 10) : 0;
      - type: Say
        text: I added %wanted EUR and a bonus of %bonus EUR. Your balance is %credit.balance EUR.
      - name: Done
        type: End
      - name: OverLimit
        type: Say
        text: You have added %toppedUp EUR already, and the limit for one conversation is 150 EUR.

  - name: Plan
    intent: ChangePlan
    nodes:
      - { type: Subflow, flow: SignIn }
      - type: Condition
        branches:
          - { when: "!%signedIn", to: Done }
      - name: AskData
        type: Input
        text: How many gigabytes do you use in a month?
        variable: Answer
      - type: Code
        code: |
          const gigabytes = parseFloat(context.dynamic.Answer);
          if (gigabytes > 40) {
            planName = 'Ocean';
            planPrice = 30;
          } else if (gigabytes > 10) {
            planName = 'Bay';
            planPrice = 20;
          } else {
            planName = gigabytes >= 0 ? 'Creek' : '';
            planPrice = 10;
          }
          if (context.dynamic.CustomerTier !== 'Standard') planPrice -= 2;
      - type: Condition
        branches:
          - { when: "%planName === ''", to: AskData }
          - { when: "%planName === %account.plan", to: Keep }
      - type: Variable
        operation: |
          question = planName + ' fits, at ' + planPrice + ' EUR a month. Shall I switch you?'
      - { type: Subflow, flow: Confirm }
      - type: Condition
        branches:
          - { when: "%confirmed", to: SwitchPlan }
        else: Keep
      - name: SwitchPlan
        type: HTTP
        method: PUT
        url: https://care.example.com/lines/%LineNumber/plan
        body: { plan: "%planName" }
        output: change
      - type: Say
        text: You are on %planName from %change.starts.
        next: Done
      - name: Keep
        type: Say
        text: You stay on %account.plan.
      - name: Done
        type: End

  - name: Roaming
    intent: Roaming
    nodes:
      - type: Condition
        branches:
          - { when: "%country", to: FindZone }
      - type: Input
        text: Which country are you going to?
        variable: country
      - name: FindZone
        type: Code
        code: |
          const place = String(country).trim().toLowerCase();
          dayPrice = ['france', 'germany', 'italy', 'spain'].includes(place) ? 0 : 6;
      - type: Condition
        branches:
          - { when: "%dayPrice === 0", to: Included }
      - type: Say
        text: Roaming in %country costs %dayPrice EUR a day.
      - type: End
      - name: Included
        type: Say
        text: Roaming in %country is part of your plan.

  - name: LostPhone
    intent: LostPhone
    nodes:
      - type: Condition
        branches:
          - { when: "%lineBarred", to: Barred }
      - { type: Subflow, flow: SignIn }
      - type: Condition
        branches:
          - { when: "!%signedIn", to: Adviser }
      - type: Variable
        operation: question = 'Shall I bar ' + context.dynamic.LineNumber + ' now?'
      - { type: Subflow, flow: Confirm }
      - type: Condition
        branches:
          - { when: "%confirmed", to: BarLine }
        else: Done
      - name: BarLine
        type: HTTP
        method: POST
        url: https://care.example.com/lines/%LineNumber/bars
      - type: Variable
        operation: lineBarred = true
      - name: Barred
        type: Say
        text: The line is barred. Any shop can give you a new SIM.
      - name: Done
        type: End
      - name: Adviser
        type: Subflow
        flow: ToAdviser

  - name: Shop
    intent: FindShop
    nodes:
      - type: Condition
        branches:
          - { when: "%LocationLatitude != null && %LocationLongitude != null", to: FindShops }
      - type: Say
        text: Share your location, then ask me again.
      - type: End
      - name: FindShops
        type: HTTP
        method: GET
        url: https://care.example.com/shops?near=%LocationLatitude,%LocationLongitude
        output: nearby
      - type: Say
        text: The nearest shop is at %nearby.shops[0].address, open until %nearby.shops[0].closes.

  - name: Confirm
    description: Asks the question, and leaves the answer in confirmed.
    nodes:
      - name: Ask
        type: Input
        text: "%question"
        variable: Answer
      - type: Code
        code: |
          const word = String(context.dynamic.Answer).trim().toLowerCase();
          confirmed = word === 'yes' || word === 'y';
          understood = confirmed || word === 'no' || word === 'n';
      - type: Condition
        branches:
          - { when: "%understood", to: End }
      - type: Say
        text: Please answer yes or no.
        next: Ask

  - name: ToAdviser
    intent: TalkToAdviser
    nodes:
      - type: Say
        text: I am passing you to an adviser.
      - type: Handover
