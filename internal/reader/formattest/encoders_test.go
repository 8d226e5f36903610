package formattest_test

// encoders are keyed by a format's name. A new format adds one.
var encoders = map[string]encoder{
	"claude-code": {
		between: "\n",
		templates: map[kind]string{
			prompt: `{"type":"user","uuid":"u$N","parentUuid":"u$P","sessionId":"s","timestamp":"2026-03-02T10:00:0$NZ","message":{"role":"user","content":"$TEXT"}}`,
			call:   `{"type":"assistant","uuid":"u$N","parentUuid":"u$P","sessionId":"s","timestamp":"2026-03-02T10:00:0$NZ","message":{"role":"assistant","id":"m$N","content":[{"type":"tool_use","id":"$ID","name":"Bash","input":{}}]}}`,
			result: `{"type":"user","uuid":"u$N","parentUuid":"u$P","sessionId":"s","timestamp":"2026-03-02T10:00:0$NZ","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}}`,
			rewind: "",
			free:   `{"type":"assistant","uuid":"u$N","parentUuid":"u$P","sessionId":"s","timestamp":"2026-03-02T10:00:0$NZ","message":{"role":"assistant","id":"m$N","content":"Done.","stop_reason":"end_turn","usage":{"input_tokens":0,"output_tokens":0}}}`,
			delegate: `{"type":"assistant","uuid":"u$N","parentUuid":"u$P","sessionId":"s","timestamp":"2026-03-02T10:00:0$NZ","message":{"role":"assistant","id":"m$N","content":[{"type":"tool_use","id":"$ID","name":"Task","input":{}}]}}` + "\n" +
				`{"type":"user","uuid":"ur$N","parentUuid":"u$N","sessionId":"s","timestamp":"2026-03-02T10:00:0$NZ","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]},"toolUseResult":{"agentId":"a1","status":"completed"}}`,
		},
	},
	"codex": {
		head: `{"timestamp":"2026-03-02T10:00:00Z","type":"session_meta","payload":{"id":"s","cwd":"/p"}}` + "\n", between: "\n",
		templates: map[kind]string{
			prompt: `{"timestamp":"2026-03-02T10:00:0$NZ","type":"event_msg","payload":{"type":"user_message","message":"$TEXT"}}`,
			call:   `{"timestamp":"2026-03-02T10:00:0$NZ","type":"response_item","payload":{"type":"function_call","call_id":"$ID","name":"shell","arguments":"{}"}}`,
			result: `{"timestamp":"2026-03-02T10:00:0$NZ","type":"response_item","payload":{"type":"function_call_output","call_id":"$ID","output":"$TEXT"}}`,
			exit2:  `{"timestamp":"2026-03-02T10:00:0$NZ","type":"response_item","payload":{"type":"function_call_output","call_id":"$ID","output":"Exit code: 2\nWall time: 1 seconds\nOutput:\n$TEXT"}}`,
			free: `{"timestamp":"2026-03-02T10:00:0$NZ","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}}` + "\n" +
				`{"timestamp":"2026-03-02T10:00:0$NZ","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":0,"output_tokens":0},"last_token_usage":{"input_tokens":0,"output_tokens":0}}}}`,
			rewind: `{"timestamp":"2026-03-02T10:00:0$NZ","type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}`,
		},
	},
	"copilot-cli": {
		head: `{"type":"session.start","id":"e0","parentId":null,"timestamp":"2026-03-02T10:00:00Z","data":{"sessionId":"s","producer":"copilot-agent"}}` + "\n", between: "\n",
		templates: map[kind]string{
			prompt: `{"type":"user.message","id":"e$N","parentId":"e$P","timestamp":"2026-03-02T10:00:0$NZ","data":{"content":"$TEXT"}}`,
			call:   `{"type":"assistant.message","id":"e$N","parentId":"e$P","timestamp":"2026-03-02T10:00:0$NZ","data":{"messageId":"m$N","toolRequests":[{"toolCallId":"$ID","name":"bash"}]}}`,
			result: `{"type":"tool.execution_complete","id":"e$N","parentId":"e$P","timestamp":"2026-03-02T10:00:0$NZ","data":{"toolCallId":"$ID","success":true,"result":{"content":"$TEXT"}}}`,
			exit2:  `{"type":"tool.execution_complete","id":"e$N","parentId":"e$P","timestamp":"2026-03-02T10:00:0$NZ","data":{"toolCallId":"$ID","success":true,"result":{"content":"$TEXT\n<exited with exit code 2>"}}}`,
			free:   `{"type":"assistant.message","id":"e$N","parentId":"e$P","timestamp":"2026-03-02T10:00:0$NZ","data":{"messageId":"m$N","content":"Done.","outputTokens":0}}`,
		},
	},
	"qwen-code": {
		between: "\n",
		templates: map[kind]string{
			prompt: `{"uuid":"$N","parentUuid":"$P","sessionId":"s","type":"user","message":{"parts":[{"text":"$TEXT"}]}}`,
			call:   `{"uuid":"$N","parentUuid":"$P","sessionId":"s","type":"assistant","message":{"parts":[{"functionCall":{"id":"$ID","name":"run_shell_command"}}]}}`,
			result: `{"uuid":"$N","parentUuid":"$P","sessionId":"s","type":"tool_result","message":{"parts":[{"functionResponse":{"id":"$ID","name":"run_shell_command","response":{"output":"$TEXT"}}}]}}`,
			exit2:  `{"uuid":"$N","parentUuid":"$P","sessionId":"s","type":"tool_result","message":{"parts":[{"functionResponse":{"id":"$ID","name":"run_shell_command","response":{"output":"$TEXT\nExit Code: 2"}}}]}}`,
			free:   `{"uuid":"$N","parentUuid":"$P","sessionId":"s","type":"assistant","message":{"parts":[{"text":"Done."}]},"usageMetadata":{"promptTokenCount":0,"candidatesTokenCount":0}}`,
			rewind: "",
		},
	},
	"cline": {
		head: `[`, between: `,`, tail: `]`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":[{"type":"text","text":"<task>$TEXT</task>"},{"type":"text","text":"<environment_details>"}]}`,
			call:   `{"role":"assistant","content":[{"type":"tool_use","id":"$ID","name":"execute_command","input":{}}]}`,
			result: `{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}`,
			exit2:  `{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT\nExit code: 2"}]}`,
			free:   `{"role":"assistant","content":"Done.","metrics":{"tokens":{"prompt":0,"completion":0}}}`,
		},
	},
	"cline-session": {
		head: `{"agent":"lead","sessionId":"s","messages":[`, between: `,`, tail: `]}`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":"<user_input mode=\"act\">$TEXT</user_input>"}`,
			call:   `{"role":"assistant","content":[{"type":"tool_use","id":"$ID","name":"run_commands","input":{}}]}`,
			result: `{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}`,
			free:   `{"role":"assistant","content":"Done.","metrics":{"inputTokens":0,"outputTokens":0}}`,
		},
	},
	"vscode-copilot": {
		head: `{"kind":0,"v":{"requests":[]}}` + "\n", between: "\n",
		templates: map[kind]string{
			prompt: `{"kind":2,"k":["requests"],"v":[{"message":{"text":"$TEXT"}}]}`,
			call:   "",
			exit2:  `{"kind":2,"k":["requests",0,"response"],"v":[{"kind":"toolInvocationSerialized","toolId":"run_in_terminal","toolCallId":"$ID","toolSpecificData":{"terminalCommandOutput":{"text":"$TEXT"},"terminalCommandState":{"exitCode":2}}}]}`,
			free:   `{"kind":1,"k":["requests",0,"completionTokens"],"v":0}`,
		},
	},
	"cursor": { // a transcript holds no results
		between: "\n",
		templates: map[kind]string{
			prompt: `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>$TEXT</user_query>"}]}}`,
			free:   `{"role":"assistant","message":{"content":[{"type":"text","text":"Done."}]}}`,
		},
	},
	"cursor-db": { // a call's bubble is written again with its result
		isSQL: true,
		head:  "CREATE TEMP TABLE b (n, bubble); INSERT INTO b VALUES ", between: ",", skips: "result twice, result early",
		tail: `; CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB); INSERT INTO cursorDiskKV SELECT 'bubbleId:s:' || n, bubble FROM b;
			INSERT INTO cursorDiskKV SELECT 'composerData:s', json_object('fullConversationHeadersOnly', json_group_array(json_object('bubbleId', n))) FROM b;`,
		templates: map[kind]string{
			prompt:   `('$N', '{"type":1,"text":"$TEXT"}')`,
			call:     "",
			result:   `('$N', '{"type":2,"toolFormerData":{"name":"run_terminal_cmd","toolCallId":"$ID","status":"completed","result":"$TEXT"}}')`,
			exit2:    `('$N', '{"type":2,"toolFormerData":{"name":"run_terminal_cmd","toolCallId":"$ID","status":"completed","result":"{\"output\":\"$TEXT\",\"exitCode\":2}"}}')`,
			free:     `('$N', '{"type":2,"text":"Done.","tokenCount":{"inputTokens":0,"outputTokens":0}}')`,
			delegate: `('$N', '{"type":2,"toolFormerData":{"name":"task_v2","toolCallId":"$ID","status":"completed","result":"$TEXT","additionalData":{"subagentComposerId":"a1"}}}')`,
		},
	},
	"messages": {
		head: `[`, between: `,`, tail: `]`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":"$TEXT"}`,
			call:   `{"role":"assistant","tool_calls":[{"id":"$ID","function":{"name":"shell"}}]}`,
			result: `{"role":"tool","tool_call_id":"$ID","content":"$TEXT"}`,
			free:   `{"role":"assistant","content":"Done.","usage":{"prompt_tokens":0,"completion_tokens":0}}`,
			exit2:  `{"type":"shell_call_output","call_id":"$ID","output":[{"stdout":"$TEXT","outcome":{"exit_code":2}}]}`,
		},
	},
	"vercel-ai": {
		head: `[{"role":"system","parts":[{"type":"text","text":"s"}]},`, between: `,`, tail: `]`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":"$TEXT"}`,
			call:   `{"role":"assistant","content":[{"type":"tool-call","toolCallId":"$ID","toolName":"shell"}]}`,
			result: `{"role":"tool","content":[{"type":"tool-result","toolCallId":"$ID","toolName":"shell","output":{"type":"text","value":"$TEXT"}}]}`,
			free:   `{"content":[{"type":"text","text":"Done."}],"finishReason":"stop","usage":{"inputTokens":0,"outputTokens":0}}`,
		},
	},
	"langchain": {
		between: "\n",
		templates: map[kind]string{
			prompt: `{"type":"human","content":"$TEXT"}`,
			call:   `{"type":"ai","content":"","tool_calls":[{"id":"$ID","name":"shell"}]}`,
			result: `{"type":"tool","tool_call_id":"$ID","content":"$TEXT"}`,
			free:   `{"type":"ai","content":"Done.","usage_metadata":{"input_tokens":0,"output_tokens":0}}`,
		},
	},
	"pydantic-ai": {
		head: `[`, between: `,`, tail: `]`,
		templates: map[kind]string{
			prompt: `{"kind":"request","parts":[{"part_kind":"user-prompt","content":"$TEXT"}]}`,
			call:   `{"kind":"response","parts":[{"part_kind":"tool-call","tool_call_id":"$ID","tool_name":"shell"}]}`,
			result: `{"kind":"request","parts":[{"part_kind":"tool-return","tool_call_id":"$ID","tool_name":"shell","content":"$TEXT"}]}`,
			free:   `{"kind":"response","parts":[{"part_kind":"text","content":"Done."}],"usage":{"input_tokens":0,"output_tokens":0}}`,
		},
	},
	"openai-agents": {
		head: `{"$schemaVersion":"1.0","originalInput":[],"generatedItems":[`, between: `,`, tail: `]}`,
		templates: map[kind]string{
			prompt: `{"rawItem":{"role":"user","content":"$TEXT"}}`,
			call:   `{"rawItem":{"type":"function_call","callId":"$ID","name":"shell"}}`,
			result: `{"rawItem":{"type":"function_call_result","callId":"$ID","output":{"type":"text","text":"$TEXT"}}}`,
		},
	},
	"otel": {
		head: `{"resourceSpans":[{"scopeSpans":[{"spans":[`, between: `,`, tail: `]}]}]}`,
		skips: "result twice", // a second span is a second run
		templates: map[kind]string{
			prompt: `{"traceId":"t","spanId":"$N","startTimeUnixNano":"$N000","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"chat"}},{"key":"gen_ai.input.messages","value":{"stringValue":"$TEXT"}}]}`,
			call: `{"traceId":"t","spanId":"$N","startTimeUnixNano":"$N000","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"chat"}},{"key":"gen_ai.input.messages","value":{"stringValue":"go"}},` +
				`{"key":"gen_ai.completion.0.tool_calls.0.id","value":{"stringValue":"$ID"}},{"key":"gen_ai.completion.0.tool_calls.0.name","value":{"stringValue":"shell"}}]}`,
			result: `{"traceId":"t","spanId":"$N","name":"shell","startTimeUnixNano":"$N000","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"execute_tool"}},` +
				`{"key":"gen_ai.tool.call.id","value":{"stringValue":"$ID"}},{"key":"gen_ai.tool.call.result","value":{"stringValue":"$TEXT"}}]}`,
			free: `{"traceId":"t","spanId":"$N","startTimeUnixNano":"$N000","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"chat"}},{"key":"gen_ai.input.messages","value":{"stringValue":"go"}},` +
				`{"key":"gen_ai.usage.input_tokens","value":{"intValue":0}},{"key":"gen_ai.usage.output_tokens","value":{"intValue":0}}]}`,
		},
	},
	"inspect": {
		head: `{"eval":{"task":"t","run_id":"r","created":""},"samples":[{"id":1,"epoch":1,"messages":[`, between: `,`, tail: `]}]}`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":"$TEXT"}`,
			call:   `{"role":"assistant","tool_calls":[{"id":"$ID","function":"bash"}]}`,
			result: `{"role":"tool","tool_call_id":"$ID","function":"bash","content":"$TEXT"}`,
		},
	},
	"swe-agent": {
		head: `{"history":[`, between: `,`, tail: `]}`,
		skips: "result twice, result early", // a result is known only by following its call
		templates: map[kind]string{
			prompt: `{"role":"user","agent":"main","content":"$TEXT"}`,
			call:   `{"role":"assistant","action":"ls","tool_calls":[{"id":"$ID","function":{"name":"bash"}}]}`,
			result: `{"role":"tool","tool_call_ids":["$ID"],"content":"$TEXT"}`,
		},
	},
	"mini-swe-agent": {
		head: `{"trajectory_format":"mini-swe-agent-1.1","messages":[`, between: `,`, tail: `]}`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":"$TEXT"}`,
			call:   `{"role":"assistant","extra":{"actions":[{"command":"ls","tool_call_id":"$ID"}]}}`,
			result: `{"role":"tool","tool_call_id":"$ID","content":"$TEXT"}`,
			exit2:  `{"role":"tool","tool_call_id":"$ID","content":"$TEXT","extra":{"returncode":2}}`,
			free:   `{"role":"assistant","content":"Done.","extra":{"response":{"usage":{"prompt_tokens":0,"completion_tokens":0}}}}`,
		},
	},
	"openhands": {
		between: "\n",
		templates: map[kind]string{
			prompt: `{"id":"$N","parent_id":"$P","timestamp":"","source":"user","kind":"MessageEvent","llm_message":{"role":"user","content":"$TEXT"}}`,
			call:   `{"id":"$N","parent_id":"$P","kind":"ActionEvent","tool_name":"terminal","tool_call_id":"$ID"}`,
			result: `{"id":"$N","parent_id":"$P","kind":"ObservationEvent","tool_call_id":"$ID","observation":{"content":"$TEXT"}}`,
			exit2:  `{"id":"$N","parent_id":"$P","kind":"ObservationEvent","tool_call_id":"$ID","observation":{"content":"$TEXT","exit_code":2}}`,
			rewind: "",
		},
	},
	"guilds": {
		head: `[`, between: `,`, tail: `]`,
		templates: map[kind]string{
			prompt: `{"id":"r$N","seq":$N,"payload":{"role":"user","content":"$TEXT"},"metadata":{}}`,
			call:   `{"id":"r$N","seq":$N,"payload":{"role":"assistant","tool_calls":[{"id":"$ID","function":{"name":"shell"}}]},"metadata":{}}`,
			result: `{"id":"r$N","seq":$N,"payload":{"role":"tool","tool_call_id":"$ID","content":"$TEXT"},"metadata":{}}`,
			exit2:  `{"id":"r$N","seq":$N,"payload":{"role":"tool","tool_call_id":"$ID","content":"$TEXT"},"metadata":{"exit_code":2}}`,
			free:   `{"id":"r$N","seq":$N,"payload":{"role":"assistant","content":"Done."},"metadata":{"usage":{"input_tokens":0,"output_tokens":0}}}`,
		},
	},
	"kokua": {
		head: `{"sessions":{"1":{"key":"s","messages":[`, between: `,`, tail: `]}}}`,
		templates: map[kind]string{
			prompt: `{"role":"user","content":"$TEXT"}`,
			call:   `{"role":"assistant","tool_calls":[{"id":"$ID","function":{"name":"shell"}}]}`,
			result: `{"role":"tool","tool_call_id":"$ID","content":"$TEXT"}`,
		},
	},
	"pi": {
		head: `{"type":"session","id":"s","timestamp":"2026-03-02T10:00:00Z","cwd":"/p"}` + "\n", between: "\n",
		templates: map[kind]string{
			prompt: `{"type":"message","id":"$N","parentId":"$P","message":{"role":"user","content":"$TEXT"}}`,
			call:   `{"type":"message","id":"$N","parentId":"$P","message":{"role":"assistant","content":[{"type":"toolCall","id":"$ID","name":"bash"}]}}`,
			result: `{"type":"message","id":"$N","parentId":"$P","message":{"role":"toolResult","toolCallId":"$ID","content":"$TEXT"}}`,
			exit2:  `{"type":"message","id":"$N","parentId":"$P","message":{"role":"toolResult","toolCallId":"$ID","content":"$TEXT","details":{"exitCode":2}}}`,
			free:   `{"type":"message","id":"$N","parentId":"$P","message":{"role":"assistant","content":"Done.","stopReason":"stop","usage":{"input":0,"output":0}}}`,
			rewind: "",
		},
	},
	"gemini-cli": {
		head: `{"sessionId":"s","projectHash":"h"}` + "\n", between: "\n",
		templates: map[kind]string{
			prompt:   `{"id":"$N","type":"user","content":"$TEXT"}`,
			call:     `{"id":"$N","type":"gemini","toolCalls":[{"id":"$ID","name":"run_shell_command"}]}`,
			result:   `{"id":"$N","type":"user","content":[{"functionResponse":{"id":"$ID","name":"run_shell_command","response":{"output":"$TEXT"}}}]}`,
			exit2:    `{"id":"$N","type":"user","content":[{"functionResponse":{"id":"$ID","name":"run_shell_command","response":{"output":"$TEXT\nExit Code: 2"}}}]}`,
			free:     `{"id":"$N","type":"gemini","content":"Done.","tokens":{"input":0,"output":0}}`,
			rewind:   `{"$rewindTo":"$BACK"}`,
			delegate: `{"id":"$N","type":"gemini","toolCalls":[{"id":"$ID","name":"invoke_agent","agentId":"a1","status":"success","result":"$TEXT"}]}`,
		},
	},
	"gemini-cli stream": {
		head: `{"type":"init","timestamp":"2026-03-02T10:00:00Z","session_id":"s","model":"m"}` + "\n", between: "\n",
		templates: map[kind]string{
			prompt: `{"type":"message","timestamp":"2026-03-02T10:00:0$NZ","role":"user","content":"$TEXT"}`,
			call:   `{"type":"tool_use","timestamp":"2026-03-02T10:00:0$NZ","tool_id":"$ID","tool_name":"run_shell_command"}`,
			result: `{"type":"tool_result","timestamp":"2026-03-02T10:00:0$NZ","tool_id":"$ID","output":"$TEXT"}`,
			exit2:  `{"type":"tool_result","timestamp":"2026-03-02T10:00:0$NZ","tool_id":"$ID","output":"$TEXT\nExit Code: 2"}`,
		},
	},
	"opencode": {
		head: `{"info":{"id":"ses_1"},"messages":[`, between: `,`, tail: `]}`,
		templates: map[kind]string{
			prompt:   `{"info":{"id":"m$N","role":"user"},"parts":[{"type":"text","text":"$TEXT"}]}`,
			call:     "",
			exit2:    `{"info":{"id":"m$N","role":"assistant"},"parts":[{"type":"tool","callID":"$ID","tool":"bash","state":{"status":"completed","output":"$TEXT","metadata":{"exit":2}}}]}`,
			free:     `{"info":{"id":"m$N","role":"assistant","tokens":{"input":0,"output":0}},"parts":[{"type":"text","text":"Done."}]}`,
			delegate: `{"info":{"id":"m$N","role":"assistant"},"parts":[{"type":"tool","callID":"$ID","tool":"task","state":{"status":"completed","output":"$TEXT","metadata":{"sessionId":"ses_2"}}}]}`,
		},
	},
	"atif": {
		head: `{"schema_version":"ATIF-v1.7","steps":[`, between: `,`, tail: `]}`,
		skips: "no ids", // a result without an id is about its own step
		templates: map[kind]string{
			prompt:   `{"step_id":$N,"source":"user","message":"$TEXT"}`,
			call:     `{"step_id":$N,"source":"agent","tool_calls":[{"tool_call_id":"$ID","function_name":"bash"}]}`,
			result:   `{"step_id":$N,"source":"system","observation":{"results":[{"source_call_id":"$ID","content":"$TEXT"}]}}`,
			exit2:    `{"step_id":$N,"source":"system","observation":{"results":[{"source_call_id":"$ID","content":"$TEXT","extra":{"exit_code":2}}]}}`,
			free:     `{"step_id":$N,"source":"agent","message":"Done.","metrics":{"prompt_tokens":0,"completion_tokens":0}}`,
			delegate: `{"step_id":$N,"source":"agent","tool_calls":[{"tool_call_id":"$ID","function_name":"bash"}],"observation":{"results":[{"source_call_id":"$ID","content":"$TEXT","subagent_trajectory_ref":[{"trajectory_path":"a1.json"}]}]}}`,
		},
	},
	"kolega": {
		between: "\n",
		templates: map[kind]string{
			prompt: `{"seq":$N,"session_id":"s","epoch_id":"e","actor":"a","type":"turn.started","payload":{"message":{"content":"$TEXT"}}}`,
			call:   `{"seq":$N,"session_id":"s","epoch_id":"e","actor":"a","type":"assistant.message","payload":{"message":{"content":[{"type":"tool_call","id":"$ID","name":"bash"}]}}}`,
			result: `{"seq":$N,"session_id":"s","epoch_id":"e","actor":"a","type":"tool.results","payload":{"message":{"content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}}}`,
			free:   `{"seq":$N,"session_id":"s","epoch_id":"e","actor":"a","type":"assistant.message","payload":{"message":{"content":"Done.","usage":{"input_tokens":0,"output_tokens":0}}}}`,
			rewind: `{"seq":$N,"session_id":"s","epoch_id":"e","actor":"a","type":"context.rewound","payload":{"boundary_seq":$BACK}}`,
		},
	},
	"kolega replay": {
		head: `{"schema_version":1,"session_id":"s","history":[`, between: `,`, tail: `]}`,
		templates: map[kind]string{
			prompt:   `{"role":"user","content":"$TEXT"}`,
			call:     `{"role":"assistant","content":[{"type":"tool_call","id":"$ID","name":"bash"}]}`,
			result:   `{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}`,
			free:     `{"role":"assistant","content":"Done.","usage":{"input_tokens":0,"output_tokens":0}}`,
			delegate: `{"role":"assistant","content":[{"type":"tool_call","id":"$ID","name":"dispatch_coding_agent"}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}`,
		},
	},
	"claude-ai": {
		head: `{"uuid":"s","chat_messages":[`, between: `,`, tail: `]}`,
		templates: map[kind]string{
			prompt: `{"uuid":"$N","parent_message_uuid":"$P","sender":"human","text":"$TEXT"}`,
			call:   `{"uuid":"$N","parent_message_uuid":"$P","sender":"assistant","content":[{"type":"tool_use","id":"$ID","name":"bash","input":{}}]}`,
			result: `{"uuid":"$N","parent_message_uuid":"$P","sender":"assistant","content":[{"type":"tool_result","tool_use_id":"$ID","content":"$TEXT"}]}`,
			rewind: "",
		},
	},
	"chatgpt": {
		head: `{"id":"s","mapping":{`, between: `,`, tail: `}}`,
		skips: "result early", // a result is known only by following its call
		templates: map[kind]string{
			prompt: `"$N":{"parent":"$P","message":{"author":{"role":"user"},"content":{"content_type":"text","parts":["$TEXT"]}}}`,
			call:   `"$N":{"parent":"$P","message":{"author":{"role":"assistant"},"recipient":"python","content":{"content_type":"text","parts":["$TEXT"]}}}`,
			result: `"$N":{"parent":"$P","message":{"author":{"role":"tool","name":"python"},"content":{"content_type":"text","parts":["$TEXT"]}}}`,
			rewind: "",
		},
	},
}
