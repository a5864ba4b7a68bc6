import asyncio
import json
import sys

from guards import Runner, failure
from settings import LIMITS, MODEL, OPTIONS, SYSTEM, client
from tools import TOOLS

# Without `strict`, OpenAI turns strict mode on, and the model fills in every optional field.
DEFINITIONS = [
    {
        "type": "function",
        "name": name,
        "description": tool["description"],
        "parameters": tool["parameters"],
        "strict": tool.get("strict", False),
    }
    for name, tool in TOOLS.items()
]


async def next_items(history: list) -> list:
    """Prints the model's text as it arrives, and gives the items of its reply."""
    items = []
    stream = await client.responses.create(
        model=MODEL,
        instructions=SYSTEM or None,
        input=history,
        tools=DEFINITIONS,
        # OpenAI stores nothing, so the reasoning comes encrypted and goes back with the conversation.
        store=False,
        include=["reasoning.encrypted_content"],
        stream=True,
        extra_body=OPTIONS,
    )
    async for event in stream:
        if event.type == "response.output_text.delta":
            print(event.delta, end="", flush=True)
        elif event.type == "response.output_item.done":
            items.append(event.item.to_dict())
        elif event.type == "response.failed":
            raise SystemExit(event.response.error.message)
        elif event.type == "error":
            raise SystemExit(event.message)
    return items


async def answer(runner: Runner, call: dict) -> dict:
    call["arguments"] = call["arguments"] or "{}"
    try:
        arguments = json.loads(call["arguments"])
    except ValueError as error:
        # Some servers refuse a history that holds broken JSON.
        call["arguments"] = "{}"
        return failure("malformed-json", f"The arguments are not JSON. {error}")
    return await runner.run(call["name"], arguments)


async def ask(prompt: str) -> None:
    runner = Runner()
    history = [{"role": "user", "content": prompt}]

    for _ in range(LIMITS["steps"]):
        items = await next_items(history)
        calls = [item for item in items if item["type"] == "function_call"]
        if not calls:
            return

        # All at once, then exactly one result for each call, in call order.
        results = await asyncio.gather(*(answer(runner, call) for call in calls))
        history += items
        for call, result in zip(calls, results):
            output = json.dumps(result)
            history.append({"type": "function_call_output", "call_id": call["call_id"], "output": output})
    raise SystemExit(f"No answer after {LIMITS['steps']} steps.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit('Ask a question: python agent.py "..."')
    asyncio.run(ask(" ".join(sys.argv[1:])))
    print()
