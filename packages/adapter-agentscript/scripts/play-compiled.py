"""Plays recorded conversations on the steps that Salesforce's compiler produced, with Python's own semantics.

Reads a list of {agent, conversations} as JSON on standard input, and prints each turn's trace.
The order of a turn follows Salesforce's documentation, since its runtime is closed.
"""
import ast
import json
import re
import sys

NEXT = "AgentScriptInternal_next_topic"
PLACEHOLDER = re.compile(r'\{\{((?:"(?:[^"\\]|\\.)*"|[^"])*?)\}\}')
MAX_TRANSITIONS = 200


class Record(dict):
    def __getattribute__(self, name):
        return self[name]


class Scope:
    """Variables and outputs, which are None until they are set."""

    def __init__(self, values):
        self.__dict__.update(values)

    def __getitem__(self, name):
        return self.__dict__.get(name)

    __getattr__ = __getitem__


class Leave(Exception):
    pass


def load(value):
    if isinstance(value, dict):
        return Record({key: load(item) for key, item in value.items()})
    return [load(item) for item in value] if isinstance(value, list) else value


def plain(value):
    if type(value) is Record:
        return {key: plain(item) for key, item in dict.items(value)}
    return [plain(item) for item in value] if isinstance(value, list) else value


def default_of(variable):
    value = variable.get("default")
    try:
        return ast.literal_eval(value) if isinstance(value, str) else load(value)
    except (SyntaxError, ValueError):
        return f"<not a Python literal: {value}>"


class Conversation:
    def __init__(self, agent, start):
        self.version = agent["agent_version"]
        self.nodes = {node["developer_name"]: node for node in self.version["nodes"]}
        self.state = Scope({v["developer_name"]: default_of(v) for v in self.version["state_variables"]})
        self.state.__dict__.update({name: load(value) for name, value in start["variables"].items()})
        self.linked = Scope(start["linked"])

    def evaluate(self, code, result=None):
        if not isinstance(code, str):
            return code
        if code.startswith("template::"):
            return self.render(code[len("template::"):])
        names = {"state": self.state, "variables": self.linked, "system": self.system, "result": result}
        return eval(code, {"__builtins__": {"len": len, "min": min, "max": max}}, names)

    def render(self, text):
        return PLACEHOLDER.sub(lambda found: str(self.evaluate(found[1].strip())), text)

    def act(self, step, arguments, result=None):
        if not step["target"].startswith("__"):
            inputs = {name: self.evaluate(code, result) for name, code in step.get("bound_inputs", {}).items()}
            self.trace["calls"].append({"action": step["target"], "inputs": plain(Record({**arguments, **inputs}))})
            result = Scope({name: load(value) for name, value in self.results.pop(0).items()})
        for update in step.get("state_updates") or []:
            for name, code in update.items():
                setattr(self.state, name, self.evaluate(code, result))
        return result

    def run(self, steps, result=None):
        for step in steps or []:
            if not self.evaluate(step.get("enabled", "True"), result):
                continue
            if step["type"] == "handoff":
                setattr(self.state, NEXT, "__EMPTY__")
                raise Leave(step["target"])
            self.act(step, {}, result)

    def use(self, node, tool, arguments):
        if tool["target"] == "__end_session_action__":
            raise Leave(None)
        if tool.get("type") == "supervision":
            return self.visit(tool["target"], delegated=True)
        if tool["target"] in self.nodes and node["type"] == "router":
            raise Leave(tool["target"])
        result = self.act(tool, arguments, Scope({name: load(value) for name, value in arguments.items()}))
        for hook in node.get("post_tool_call") or []:
            if hook["target"] == tool["target"]:
                self.run(hook["actions"], result)
        self.run(node.get("after_all_tool_calls"))

    def enter(self, node):
        self.run(node.get("before_reasoning"))
        while True:
            self.run(node.get("before_reasoning_iteration"))
            tools = {t["name"]: t for t in node.get("tools") or [] if self.evaluate(t.get("enabled", "True"))}
            texts = [node.get("instructions"), node.get("focus_prompt")]
            self.trace["prompt"] = "\n".join(self.render(text or "") for text in texts)
            self.trace["tools"] = sorted(tools)
            decision = self.decisions.pop(0)
            if decision is None:
                break
            self.use(node, tools[decision["tool"]], decision["with"])
        self.run(node.get("after_reasoning"))

    def visit(self, name, delegated=False):
        for _ in range(MAX_TRANSITIONS):
            if name not in self.nodes:
                if delegated:
                    raise Leave(name)
                return
            try:
                return self.enter(self.nodes[name])
            except Leave as leave:
                name = leave.args[0]
        raise RecursionError

    def play(self, turn):
        self.system = Scope({"input_text": turn["user"]})
        self.decisions, self.results = turn["decisions"], turn["results"]
        self.trace = {"calls": [], "prompt": "", "tools": [], "failed": False}
        try:
            self.visit(self.version["initial_node"])
        except Exception:
            self.trace["failed"] = True
        return {**self.trace, "variables": plain(Record({**vars(self.linked), **vars(self.state)}))}


def play(agent, recorded):
    conversation = Conversation(agent, recorded)
    return [conversation.play(turn) for turn in recorded["turns"]]


json.dump([[play(job["agent"], c) for c in job["conversations"]] for job in json.load(sys.stdin)], sys.stdout, default=repr)
