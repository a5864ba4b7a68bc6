import asyncio
import json
import sys

from guards import Runner, failure
from settings import LIMITS, MODEL, OPTIONS, SYSTEM, client
from tools import TOOLS

DEFINITIONS = [
    {
        "type": "function",
        "function": {"name": name, **{key: tool[key] for key in ("description", "parameters", "strict") if key in tool}},
    }
    for name, tool in TOOLS.items()
]


async def next_message(messages: list) -> dict:
    """Prints the model's text as it arrives, and puts its calls together."""
    text, calls = "", {}
    stream = await client.chat.completions.create(
        model=MODEL, messages=messages, tools=DEFINITIONS, stream=True, extra_body=OPTIONS
    )
    async for chunk in stream:
        for choice in chunk.choices:
            text += choice.delta.content or ""
            print(choice.delta.content or "", end="", flush=True)
            for piece in choice.delta.tool_calls or []:
                empty = {"id": piece.id, "type": "function", "function": {"name": "", "arguments": ""}}
                function = calls.setdefault(piece.index, empty)["function"]
                if piece.function:
                    function["name"] += piece.function.name or ""
                    function["arguments"] += piece.function.arguments or ""
    return {"role": "assistant", "content": text or None, "tool_calls": list(calls.values())}


async def answer(runner: Runner, function: dict) -> dict:
    function["arguments"] = function["arguments"] or "{}"
    try:
        arguments = json.loads(function["arguments"])
    except ValueError as error:
        # Some servers refuse a history that holds broken JSON.
        function["arguments"] = "{}"
        return failure("malformed-json", f"The arguments are not JSON. {error}")
    return await runner.run(function["name"], arguments)


async def ask(prompt: str) -> None:
    runner = Runner()
    messages = [{"role": "system", "content": SYSTEM}] if SYSTEM else []
    messages.append({"role": "user", "content": prompt})

    for _ in range(LIMITS["steps"]):
        message = await next_message(messages)
        calls = message["tool_calls"]
        if not calls:
            return

        # All at once, then exactly one result for each call, in call order.
        results = await asyncio.gather(*(answer(runner, call["function"]) for call in calls))
        messages.append(message)
        for call, result in zip(calls, results):
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    raise SystemExit(f"No answer after {LIMITS['steps']} steps.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit('Ask a question: python agent.py "..."')
    asyncio.run(ask(" ".join(sys.argv[1:])))
    print()
