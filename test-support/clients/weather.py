"""What the Python agents share. None of them knows about Whetstone."""

import asyncio
import json

SYSTEM = "You report the weather."


def get_weather(city: str) -> str:
    """Gives today's weather in a city."""
    return f"Sunny in {city}."


async def run_agent(ask) -> None:
    """Holds the same conversation twice at once, streamed and not, and prints the answers."""

    async def converse(is_streamed: bool) -> list[str]:
        first, history = await ask("Oslo and Rome?", None, is_streamed)
        second, _ = await ask("And Lima?", history, is_streamed)
        return [first, second]

    print(json.dumps(await asyncio.gather(converse(False), converse(True))))
