"""With the argument `structured`, the agent answers with an object, by way of a forced call."""

import asyncio
import sys

from pydantic import BaseModel
from pydantic_ai import Agent
from weather import SYSTEM, get_weather, run_agent

agent = Agent("anthropic:mock-small", instructions=SYSTEM, tools=[get_weather])


async def ask(question, history, is_streamed):
    if is_streamed:
        async with agent.run_stream(question, message_history=history) as result:
            return await result.get_output(), result.all_messages()
    result = await agent.run(question, message_history=history)
    return result.output, result.all_messages()


class Report(BaseModel):
    city: str


async def run_structured():
    first = await agent.run("Oslo?", output_type=Report)
    second = await agent.run("Rome?", output_type=Report, message_history=first.all_messages())
    print(first.output.city, second.output.city)


asyncio.run(run_structured() if sys.argv[1:] == ["structured"] else run_agent(ask))
