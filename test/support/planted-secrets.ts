// Bots with a marked, invented value in every place where a credential or a sensitive constant can stand.

import {
  agentFiles,
  presets,
  question,
  says,
} from '../../packages/adapter-dialogflowcx/src/testing/agents.ts';

const dialog = (actions) =>
  JSON.stringify(
    {
      $kind: 'Microsoft.AdaptiveDialog',
      generator: 'Bot.lg',
      triggers: [{ $kind: 'Microsoft.OnUnknownIntent', actions }],
    },
    null,
    1,
  );
const say = (activity) => ({ $kind: 'Microsoft.SendActivity', activity });

const agent = (...parts) => Object.fromEntries(agentFiles(...parts).map(({ path, text }) => [path, text]));
const topic = (actions) => `kind: AdaptiveDialog
beginDialog:
  kind: OnUnknownIntent
  id: main
  actions:${actions}`;
const setting = (name, value) => ({
  [`environmentvariabledefinitions/${name}/environmentvariabledefinition.xml`]: `<environmentvariabledefinition schemaname="${name}">
  <defaultvalue>${value}</defaultvalue>
  <type>100000000</type>
</environmentvariabledefinition>`,
});
const component = (name, type, data) => ({
  [`botcomponents/a_Desk.${name}/botcomponent.xml`]: `<botcomponent schemaname="a_Desk.${name}">
  <componenttype>${type}</componenttype>
  <name>${name.split('.')[1]}</name>
  <parentbotid><schemaname>a_Desk</schemaname></parentbotid>
</botcomponent>`,
  [`botcomponents/a_Desk.${name}/data`]: data,
});
const webhook = (displayName, service) => ({
  [`webhooks/${displayName}.json`]: { displayName, genericWebService: service },
});

export const CREDENTIALS = {
  copilotstudio: {
    'bots/a_Desk/bot.xml': '<bot schemaname="a_Desk"><name>Desk</name><language>1033</language></bot>',
    'bots/a_Desk/configuration.json':
      '{"$kind": "BotConfiguration", "settings": {"appInsights": "InstrumentationKey=PLANTinsights1;IngestionEndpoint=https://x.example/", "clientSecret": "PLANTconfigured"}}',
    ...setting('a_Opaque', 'PLANTflowsin'),
    ...setting('a_CrmPassword', 'PLANTunread&amp;PLANTtail'),
    'environmentvariabledefinitions/a_Opaque/environmentvariablevalues.json':
      '{"environmentvariablevalues": {"environmentvariablevalue": {"value": "PLANTdeployed"}}}',
    'Workflows/Look-1.json': JSON.stringify({
      actions: {
        HTTP: {
          inputs: {
            uri: 'https://x.example/run?sv=1&sig=PLANTsigned12',
            headers: { 'x-api-key': 'PLANTflowheader' },
            authentication: { type: 'ClientCertificate', pfx: 'PLANTcertificate12', password: 'PLANTflow' },
          },
        },
        Keep: {
          inputs: { variables: [{ name: 'clientSecret', type: 'string', value: 'PLANTflowvariable' }] },
        },
      },
    }),
    ...component(
      'GlobalVariableComponent.ApiKey',
      12,
      'kind: Variable\nname: ApiKey\nscope: Conversation\ndefaultValue: PLANTdefault\n',
    ),
    ...component(
      'action.Tell',
      9,
      `kind: TaskDialog
modelDisplayName: Tell
inputs:
  - kind: ManualTaskInput
    propertyName: accessToken
    value: PLANTtoolinput
action: { kind: InvokeConnectorTaskAction, connectionReference: a_ref, operationId: Tell }
`,
    ),
    ...component(
      'topic.Main',
      9,
      topic(`
    # was: password = "PLANTcomment"
    - { kind: SetVariable, id: a, variable: Topic.DbPassword, value: PLANTplain }
    - { kind: SetVariable, id: b, variable: Topic.ClientSecret, value: '="PLANTa""PLANTb"' }
    - { kind: SetTextVariable, id: c, variable: Topic.AccessToken, value: PLANTtext }
    - { kind: SetVariable, id: d, variable: Topic.Login, value: '={user: "svc", password: "PLANTrecord"}' }
    - { kind: SetVariable, id: u, variable: Topic.Opaque, value: PLANTvariable }
    - kind: HttpRequestAction
      id: e
      method: Post
      url: =$"https://me:PLANTuserinfo@x.example/a?code=PLANTcode12&n={Topic.Login.user}"
      headers:
        Authorization: ="Bearer " & Topic.Opaque
        x-api-key: =Env.a_Opaque
        Ocp-Apim-Subscription-Key: PLANTheader
        X-Auth-Token: =Concatenate("PLANTjoined12", Global.ApiKey)
      body:
        kind: JsonRequestContent
        content: '={client_secret: "PLANTbody", n: Topic.DbPassword & Topic.ClientSecret & Topic.AccessToken}'
    - kind: HttpRequestAction
      id: f
      method: Post
      url: https://login.example/token
      body:
        kind: RawRequestContent
        contentType: application/x-www-form-urlencoded
        content: grant_type=client_credentials&client_secret=PLANTform
    - kind: InvokeFlowAction
      id: g
      flowId: 6f1c2a90-3b7e-4d55-9a01-52c8e7d4b3aa
      input: { binding: { password: PLANTbinding } }
    - kind: SetVariable
      disabled: true
      variable: Topic.OldToken
      value: PLANTdisabled
    - kind: Unheard
      clientSecret: PLANTunheard
    - { kind: SendActivity, id: p, activity: The admin password is PLANTprose4x7. }
    - { kind: SendActivity, id: h, activity: "See https://files.example/a?sig=PLANTlink12" }
`),
    ),
  },
  dialogflowcx: agent(
    {
      Main: {
        transitionRoutes: [
          {
            condition: 'true',
            triggerFulfillment: {
              ...presets({
                'api-key': 'PLANTpreset',
                opaque: 'PLANTflowsin',
                login: { user: 'svc', password: 'PLANTfield' },
                db_password: '$sys.func.CONCATENATE("PLANTjoined12", "x")',
              }),
              messages: [
                ...says('See https://files.example/a?sig=PLANTlink12').messages,
                { payload: { widget: { accessToken: 'PLANTpayload' } }, languageCode: 'en' },
                { liveAgentHandoff: { metadata: { clientSecret: 'PLANThandoff' } }, languageCode: 'en' },
              ],
            },
          },
          ...['Plain', 'Flexible', 'Inner'].map((name) => ({
            condition: 'true',
            triggerFulfillment: { webhook: name, tag: 'order' },
          })),
        ],
      },
    },
    {
      'agent.json': {
        displayName: 'Shop',
        defaultLanguageCode: 'en',
        startFlow: 'Main',
        gitIntegrationSettings: { githubSettings: { accessToken: 'PLANTgit' } },
        clientCertificateSettings: { privateKey: 'PLANTprivate', passphrase: 'PLANTphrase' },
      },
      ...webhook('Plain', {
        uri: 'https://x.example/hook?code=PLANTcode12',
        username: 'shop',
        password: 'PLANTbasic',
        requestHeaders: [{ key: 'X-Api-Key', value: 'PLANTheader' }],
        oauthConfig: { clientSecret: 'PLANToauth' },
      }),
      ...webhook('Flexible', {
        uri: 'https://me:PLANTuserinfo@x.example/hook?key=$session.params.api-key',
        webhookType: 'FLEXIBLE',
        httpMethod: 'POST',
        requestHeaders: { Authorization: 'Bearer $session.params.opaque', Cookie: 'sid=PLANTcookie' },
        requestBody: '{"client_secret": "PLANTbody", "who": "$session.params.login.user"}',
      }),
      ...webhook('Unused', {
        uri: 'https://x.example/',
        requestHeaders: [{ value: 'PLANTunused', key: 'Authorization' }],
      }),
      'webhooks/Inner.json': {
        displayName: 'Inner',
        serviceDirectory: { genericWebService: { uri: 'https://x.example/', password: 'PLANTinner' } },
      },
      'tools/Find/Find.json': {
        displayName: 'Find',
        openApiSpec: { authentication: { bearerTokenConfig: { token: 'PLANTtool' } } },
      },
      'environments/Prod.json': {
        displayName: 'Prod',
        webhookConfig: {
          webhookOverrides: [
            { genericWebService: { requestHeaders: [{ key: 'X-Auth', value: 'PLANToverride12' }] } },
          ],
        },
      },
      'testCases/One.json': {
        displayName: 'One',
        testCaseConversationTurns: [
          {
            userInput: { input: { text: { text: 'hi' } }, injectedParameters: { token: 'PLANTinjected' } },
            virtualAgentOutput: { sessionParameters: { opaque: 'PLANTflowsin' } },
          },
        ],
      },
    },
  ),
  knovvu: {
    'k.knovvu.yaml': `platform: knovvu
name: Bank
# The old key was api_key=PLANTcomment1
dynamicVariables: |
  ApiKey = 'PLANTdynamic'
  Opaque = 'PLANTflowsin'
  API_KEY_PROD = 'PLANTqualified'
  DBPASSWORD = 'PLANTunspaced'
  passwordForCrm = 'PLANTpurpose7x'
  passphrase = 'correct horse PLANTbattery staple'
  smtpPw = 'PLANTshort'
  sifre = 'PLANTturkish'
  db_pwd = 'PLANTa\\'uote&<1>PLANTb'
flows:
  - name: Main
    nodes:
      - type: Code
        code: |
          const clientSecret = 'PLANTlocal';
          login = { user: 'svc', password: 'PLANTfield' };
          proof = clientSecret + LastUserInput;
          basic = btoa('svc:PLANTencoded');
          db = 'Server=db;Password=two PLANTspaced words;';
          config = '<add key="ApiKey" value="PLANTpaired"/>';
      - type: HTTP
        name: GetBalance
        method: POST
        url: https://PLANTuser1:PLANTuserinfo@api.example.com/balance?api_key=PLANTquery&code=PLANTcode9&n=%LastUserInput
        headers: { Authorization: Bearer PLANTheader, X-Key: "%ApiKey", X-Auth-Token: "%Opaque", Cookie: sid=PLANTcookie, Ocp-Apim-Subscription-Key: PLANTapim }
        body: { client_secret: PLANTbody, text: "%proof" }
        output: bal
      - { type: HTTP, name: Tell, method: POST, url: "https://hooks.slack.com/services/T01/B02/PLANTwebhook12345", body: "grant=x&password=PLANTform" }
      - { type: HTTP, name: Soap, method: POST, url: "https://soap.example.com/", headers: { X-Session-Id: PLANTsession77x, Cookie: "a=PLANTjar; lang=en" }, body: '<s:Password Type="text">PLANTelement</s:Password>' }
      - { type: Say, text: "Balance %bal.total for %login.user" }
`,
  },
  druid: {
    'd.druid.yaml': `platform: druid
name: Shop
entities:
  Order: { Id: String, ApiToken: String }
integrations:
  Find: { request: Order, response: Order, target: "https://crm:PLANTtarget@crm.example.com/find?sig=PLANTsig77", description: "Calls with Bearer PLANTdescribed1" }
flows:
  - name: Main
    steps:
      - name: A
        type: Message
        setVariables: |
          @apiKey = "PLANTrow"
          [[Order]].ApiToken = "PLANTfield"
          @db = "Server=db;User Id=sa;Password=PLANTconnection;"
        codeExtension: |
          const seen = new Set([1]); // password: "PLANTcomment"
          const headers = { 'Authorization': 'Basic PLANTscript' };
          [[Order]].Id = String(seen.size);
        preActions: [Find]
        message: "Done with @apiKey and @db"
`,
  },
  iostack: {
    'i.iostack.yaml': `platform: iostack
name: Desk
variables:
  api_token: { type: text, purpose: token, defaultValue: PLANTdefault }
  access_key: { type: text, purpose: key, externallyInitialized: true, sandboxValue: PLANTsandbox }
  last: { type: text, purpose: last }
customFunctions:
  Fetch:
    inputs: [c]
    outputs: [r]
    secrets: [API_KEY]
    code: |
      const answer = await fetch('https://x.example/?k=PLANTquery4', { headers: { 'x-api-key': "PLANTheader", Authorization: \`Bearer PLANTbearer\` } });
      r = (await answer.text()).slice(c.length);
stages:
  - name: A
    onEntry:
      - { function: Fetch, inputs: { c: api_token }, outputs: { r: last } }
    prompt: |
      Say #last. The portal is https://me:PLANTprompt@portal.example.com
`,
  },
  agentscript: {
    'a.agent': `config:
    developer_name: "Keys"
    agent_type: "AgentforceEmployeeAgent"

variables:
    api_key: mutable string = "PLANTdefault"
    session_token: mutable string = ""
    found: mutable string = ""

start_agent main:
    description: "Main"
    actions:
        look:
            description: "Looks at https://x.example/look?access_token=PLANTdescribed"
            target: "flow://Look"
            inputs:
                key: string
                password: string
            outputs:
                text: string
    before_reasoning:
        # secret = "PLANTcomment"
        set @variables.session_token = "PLANTassigned"
        run @actions.look
            with key = @variables.api_key
            with password = "PLANTinput"
            set @variables.found = @outputs.text
    reasoning:
        instructions: ->
            | Say {!@variables.found} {!@variables.session_token}
`,
  },
  composer: {
    'Bot.dialog': dialog([
      { $kind: 'Microsoft.SetProperty', property: 'conversation.accessToken', value: 'PLANTproperty' },
      {
        $kind: 'Microsoft.HttpRequest',
        method: 'POST',
        url: 'https://api.example.com/orders?subscription-key=PLANTquery&key=${settings.maps.key}',
        headers: { Authorization: 'Bearer ${settings.apiToken}', 'X-Functions-Key': 'PLANTheader' },
        body: { password: 'PLANTbody', token: '=conversation.accessToken' },
        resultProperty: 'turn.r',
      },
      say('${Link()} for ${settings.maps.region}'),
    ]),
    'language-generation/en-us/Bot.en-us.lg':
      '# Link\n- See https://files.example.com/a?sig=PLANTsigned1\n\n# Unused\n- https://u:PLANTunused@example.com\n\n# ApiSecret()\n- PLANTtemplate4x7\n',
    'settings/appsettings.json': JSON.stringify(
      {
        MicrosoftAppPassword: '$PLANTsign',
        apiToken: 'PLANTread',
        maps: { key: 'PLANTnested1', region: 'north' },
        luis: { authoringKey: 'PLANTluis', endpointKey: 'PLANTendpoint' },
        db: { pwd: 'PLANTpwd', authorization: 'Basic PLANTbasic' },
        hook: 'https://fn.example.com/api/x?code=PLANTcode1==',
        storage: 'DefaultEndpointsProtocol=https;AccountName=a;AccountKey=PLANTaccount==',
        ConnectionStrings: { main: 'PLANTstring' },
        apiKeys: ['PLANTlisted'],
        publishTargets: [
          {
            name: 'prod',
            configuration: JSON.stringify({ settings: { MicrosoftAppPassword: '#PLANTpublish' } }),
          },
        ],
      },
      null,
      1,
    ),
  },
};

export const CONSTANTS = {
  copilotstudio: {
    'Main.mcs.yml': topic(`
    - kind: Question
      id: a
      variable: Topic.Word
      prompt: The word?
      entity: { kind: StringPrebuiltEntity, sensitivityLevel: Sensitive }
    - kind: ConditionGroup
      id: b
      conditions:
        - id: c
          condition: =Trim(Topic.Word) = "PLANTcompared" || Topic.Word in ["PLANTlisted", "PLANTsecond"] || StartsWith(Topic.Word, "PLANTprefix") || IsMatch(Topic.Word, "PLANTpattern[0-9]+") || Switch(Topic.Word, "PLANTswitched", true, false) || "PLANTinside" in Topic.Word
          actions:
            - { kind: SendActivity, id: d, activity: Open }
`),
  },
  dialogflowcx: agent({
    Main: {
      transitionRoutes: [{ condition: 'true', targetPage: 'Ask' }],
      pages: {
        Ask: {
          form: { parameters: [{ ...question('word', '@sys.any', 'The word?'), redact: true }] },
          transitionRoutes: [
            {
              condition:
                '$sys.func.UPPER($session.params.word) = "PLANTcompared" OR $session.params.word : "PLANTinside" OR $sys.func.CONTAIN(["PLANTlisted"], $session.params.word)',
              triggerFulfillment: { ...presets({ word: 'PLANTstored' }), ...says('Open') },
            },
          ],
        },
      },
    },
  }),
  composer: {
    'Bot.dialog': dialog([
      { $kind: 'Microsoft.TextInput', property: 'user.pin', prompt: 'Your PIN?' },
      {
        $kind: 'Microsoft.IfCondition',
        condition: "trim(user.pin) == 'PLANTcompared' || contains(['PLANTlisted'], user.pin)",
        actions: [say('Open')],
      },
      {
        $kind: 'Microsoft.SwitchCondition',
        condition: 'user.pin',
        cases: [{ value: 'PLANTswitched', actions: [say('Ajar')] }],
      },
    ]),
  },
  agentscript: {
    'a.agent': `config:
    developer_name: "Door"
    agent_type: "AgentforceEmployeeAgent"

variables:
    pin: mutable string = ""
        visibility: "External"
    open: mutable boolean = False

start_agent main:
    description: "Main"
    before_reasoning:
        set @variables.open = @variables.pin == "PLANTcompared"
    reasoning:
        instructions: ->
            | Open: {!@variables.open}
`,
  },
  druid: {
    'd.druid.yaml': `platform: druid
name: Vault
entities:
  User:
    Word: { type: String, sensitive: true }
    Pin: { type: Integer, sensitive: true }
    Note: { type: String, sensitive: true }
    Token: { type: String, sensitive: true }
flows:
  - name: Main
    steps:
      - name: A
        type: Message
        setVariables: |
          [[User]].Token = "PLANTesc\\"aped&<x>PLANTtail"
          @t = "PLANTlocal"
          [[User]].Note = @t + "PLANTjoined"
          [[User]].Pin = 31415926
        codeExtension: |
          function pick(n) { return n > 1 ? 'PLANTreturned' : 'PLANTother'; }
          [[User]].Word = pick([[User]].Pin);
        message: Checking
        next:
          - { when: "[[User]].Word.toLowerCase() == 'PLANTlower'", to: B }
          - { when: "['PLANTlisted', 'PLANTsecond'].includes([[User]].Word)", to: B }
          - { when: "[[User]].Word.startsWith('PLANTprefix') || [[User]].Word == 'PLANTcompared'", to: B }
          - { when: "[[User]].Pin - 31415926 == 0", to: B }
          - { to: C }
      - { name: B, type: Message, message: Open, next: [] }
      - { name: C, type: Message, message: Shut }
`,
  },
  iostack: {
    'i.iostack.yaml': `platform: iostack
name: Card
variables:
  card: { type: text, purpose: card, externallyInitialized: true, sandboxValue: PLANTsandbox, substituteValue: Zorvel }
  pin: { type: text, purpose: pin, defaultValue: PLANTdefault, substituteValue: Quibnar }
  otp: { type: text, purpose: code, externallyInitialized: true, sandboxValue: PLANTonce }
  account: { type: number, purpose: account, defaultValue: 0031415926, substituteValue: Blorp }
  last: { type: text, purpose: last }
customFunctions:
  Check: { inputs: [c], outputs: [r], code: "r = c.trim() === 'PLANTcompared' ? 'ok' : 'no'" }
stages:
  - name: A
    onEntry:
      - { function: Check, inputs: { c: pin }, outputs: { r: last } }
    prompt: "Card #card pin #pin account #account last #last"
`,
  },
  knovvu: {
    'k.knovvu.yaml': `platform: knovvu
name: Door
flows:
  - name: Main
    nodes:
      - { type: Variable, operation: password = LastUserInput }
      - { type: Code, code: "open = password.trim() === 'PLANTcompared' || /^(PLANTspelt|PLANTother)$/.test(password) || /^PLANTopening/i.test(password) || /^(?:PLANTform)-\\\\d{2}x?$/.test(password) || ({ PLANTtable: LastUserInput.length })[password] > 3;" }
      - { type: Say, text: "Open: %open" }
`,
  },
};

export const HARMLESS = {
  composer: {
    'Bot.dialog': dialog([
      say(
        '${settings.keywords} ${settings.maxTokens} ${settings.passwordMinLength} ${settings.tokenUrl} ${settings.sortKey} ${settings.monkey}',
      ),
    ]),
    'settings/appsettings.json': JSON.stringify({
      keywords: ['PLANTrefund'],
      maxTokens: 31415926,
      passwordMinLength: 'PLANTeight',
      tokenUrl: 'https://example.com/PLANTpath?lang=en',
      sortKey: 'PLANTcolumn',
      monkey: 'PLANTbanana',
    }),
  },
  knovvu: {
    'k.knovvu.yaml': `platform: knovvu
name: Words
dynamicVariables: |
  askPassword = 'Please type your PLANTword password.'
  token = 'none'
  key = 'order_status'
  boardingPass = 'PLANT-12A'
  cookie = 'PLANTchocolate chip'
  token_status = 'PLANTvalid'
  referenceDataKey = 'Plantperson_Relationship_ID'
  regionKey = 'ParkingService:Config:Plantregion'
  publicKeyToken = 'PLANTassembly31bf38'
flows:
  - name: Main
    nodes:
      - { type: Say, text: "%askPassword %token %key %boardingPass %cookie %referenceDataKey %regionKey %publicKeyToken %token_status Basic support: write to help@example.com" }
`,
  },
};
