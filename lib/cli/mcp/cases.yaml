# Model-labelled cases for the tools of `whetstone mcp`. docs/coding-agents.md says how to run them.
- { prompt: I just added a tool. Is anything wrong with its definition?, expect: [lint_tools] }
- { prompt: Are any of our tool descriptions vague or too alike?, expect: [lint_tools] }
- { prompt: Which test cases are failing?, expect: [list_failures] }
- { prompt: I applied the patch. Do all the cases pass now?, expect: [list_failures] }
- { prompt: 'What does the model call if a user says "Cancel order 7"?', expect: [ask_model] }
- { prompt: 'Send the question "Is it raining in Oslo?" to the agent.', expect: [ask_model] }
- prompt: Show me what happened in run k3f9a.
  expect: [{ tool: read_trace, arguments: { runId: k3f9a } }]
- prompt: What error did the tool return in run p81xq?
  expect: [{ tool: read_trace, arguments: { runId: p81xq } }]
- prompt: Why did the model pick search_docs in run k3f9a?
  expect: [{ tool: explain_choice, arguments: { runId: k3f9a } }]
- prompt: Which words made run p81xq choose the wrong tool?
  expect: [{ tool: explain_choice, arguments: { runId: p81xq } }]
- {
    prompt: 'Would it help to describe get_data as "Gives the weather forecast"?',
    expect: [try_edits],
  }
- { prompt: Test whether renaming lookup to find_order fixes more cases., expect: [try_edits] }
- prompt: Experiment e77 looks good. Give me the diff.
  expect: [{ tool: get_patch, arguments: { experimentId: e77 } }]
- { prompt: "Thanks, that is all.", expect: [] }
