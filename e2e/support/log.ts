// Writes Claude Code logs of any shape.

/** Builds a log a record at a time. Its text grows, and `take` gives what is new. */
export class Log {
  private lines: string[] = [];
  private taken = 0;
  private parent: string | null = null;
  private calls = 0;

  constructor(
    readonly id = "11111111-2222-4333-8444-555555555555",
    private shared: { day?: number; cwd?: string; agentId?: string } = {},
  ) {}

  get text(): string {
    return this.lines.join("");
  }

  take(): string {
    const fresh = this.lines.slice(this.taken).join("");
    this.taken = this.lines.length;
    return fresh;
  }

  line(record: object | string): this {
    this.lines.push(`${typeof record === "string" ? record : JSON.stringify(record)}\n`);
    return this;
  }

  private record(type: string, message: object, more?: object): this {
    const { day = 1, cwd = "/home/dev/app", agentId } = this.shared;
    const uuid = `${agentId ?? "u"}-${this.lines.length}`;
    const timestamp = new Date(Date.UTC(2026, 0, day, 0, 0, this.lines.length)).toISOString();
    const envelope = { parentUuid: this.parent, isSidechain: Boolean(agentId), agentId, sessionId: this.id, cwd };
    this.parent = uuid;
    return this.line({ ...envelope, version: "2.1.0", type, message, uuid, timestamp, ...more });
  }

  private respond(...content: object[]): this {
    const id = `msg_${this.shared.agentId ?? ""}${this.lines.length}`;
    const usage = { input_tokens: 100, output_tokens: 10 };
    return this.record("assistant", { id, role: "assistant", model: "model-a", content, usage });
  }

  prompt(text: string): this {
    return this.record("user", { role: "user", content: text });
  }

  reply(text: string): this {
    return this.respond({ type: "text", text });
  }

  think(thinking: string): this {
    return this.respond({ type: "thinking", thinking });
  }

  /** Starts a call, whose id is "call-" and its number. */
  start(name: string, input: object, said?: string): this {
    const call = { type: "tool_use", id: `call-${this.shared.agentId ?? ""}${++this.calls}`, name, input };
    return said ? this.respond({ type: "text", text: said }, call) : this.respond(call);
  }

  finish(content: string, { failed = false, agentId = "" } = {}): this {
    const id = `call-${this.shared.agentId ?? ""}${this.calls}`;
    const result = { type: "tool_result", tool_use_id: id, content, is_error: failed };
    return this.record("user", { role: "user", content: [result] }, agentId ? { toolUseResult: { agentId } } : {});
  }

  run(command: string, output: string, { failed = false, said = "" } = {}): this {
    return this.start("Bash", { command }, said).finish(output, { failed });
  }

  /** Adds turns whose rows differ in height. */
  turns(count: number, from = 1): this {
    for (let n = from; n < from + count; n++) {
      this.prompt(`Question ${n}`).run(`echo ${n}`, `output ${n}`);
      this.reply(`Answer ${n}.${"\n\nAnother paragraph.".repeat((n * 7) % 5)}`);
    }
    return this;
  }
}

/** A session and its sub-agent's own file. */
export function delegating(): { parent: Log; child: Log } {
  const parent = new Log().prompt("Survey the code").start("Agent", { description: "Look", prompt: "Look around" });
  parent.finish("The helper is done", { agentId: "a1b2c3d" }).reply("Surveyed.");
  const child = new Log(parent.id, { agentId: "a1b2c3d" });
  child.prompt("Look around").run("ls", "a needle seen by the sub-agent").reply("The helper is done");
  return { parent, child };
}
