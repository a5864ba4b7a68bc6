import asyncio

from pydantic_ai import Agent
from weather import SYSTEM, get_weather, run_agent

agent = Agent("anthropic:mock-small", instructions=SYSTEM, tools=[get_weather])


async def ask(question, history, is_streamed):
    if is_streamed:
        async with agent.run_stream(question, message_history=history) as result:
            return await result.get_output(), result.all_messages()
    result = await agent.run(question, message_history=history)
    return result.output, result.all_messages()


asyncio.run(run_agent(ask))
