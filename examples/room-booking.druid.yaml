platform: druid
name: RoomBooking
description: An Agent step whose function checks the model's arguments, and lets it try again.
setVariableErrorSeverity: Raise exception
entities:
  Meeting:
    Room: { type: String, comment: The room that the user asked for }
    People: { type: Integer, comment: How many will attend }
    Valid: Boolean
    Problem: { type: String, comment: Why the last request was refused }
  Reservation:
    Code: String
integrations:
  ReserveRoom: { request: Meeting, response: Reservation }
flows:
  - name: Book
    steps:
      - name: Assistant
        type: Agent
        instructions: |
          You book meeting rooms. Birch seats 4 and Oak seats 12.
          [[Meeting]].Problem
        functions:
          - name: reserve
            description: Reserve a room, once the user has chosen one
            parameters:
              - { name: room, type: string, required: true, storeIn: "[[Meeting]].Room" }
              - { name: people, type: integer, required: true, storeIn: "[[Meeting]].People" }
            steps:
              - name: Reserve
                type: Action
                setVariables: |
                  [[Meeting]].Problem = null
                  [[Meeting]].Valid = (function () {
                    const seats = [[Meeting]].Room == "Oak" ? 12 : [[Meeting]].Room == "Birch" ? 4 : 0;
                    if ([[Meeting]].People > 0 && [[Meeting]].People <= seats) return true;
                    thisStep.Metadata.PreActions?.Clear();
                    [[Meeting]].Problem = "That room does not seat so many. Choose another and call the function again.";
                    return false;
                  })()
                preActions: [ReserveRoom]
                next:
                  - { when: "[[Meeting]].Valid", to: Confirm } # a link to a step outside leaves the agent
                  - { to: Retry }
              - name: Retry # when the handler's steps end, the agent runs again
                type: Action
          - name: give_up
            description: The user no longer wants a room
            steps:
              - { name: Leave, type: Message, message: Nothing was booked., next: End }
      - name: Confirm
        type: Message
        message: "[[Meeting]].Room is yours. The door code is [[Reservation]].Code."
      - name: End
        type: Action
