"""With the argument `team`, a front desk asks a sub-agent and then hands the question over."""

import asyncio
import sys

from agents import Agent, Runner, function_tool, set_tracing_disabled
from weather import SYSTEM, get_weather, run_agent

set_tracing_disabled(True)
MODEL = "mock-small"
forecaster = Agent("forecaster", instructions=SYSTEM, model=MODEL, tools=[function_tool(get_weather)])


async def ask(question, history, is_streamed):
    items = [*(history or []), {"role": "user", "content": question}]
    if is_streamed:
        result = Runner.run_streamed(forecaster, items)
        async for _ in result.stream_events():
            pass
    else:
        result = await Runner.run(forecaster, items)
    return result.final_output, result.to_input_list()


async def run_team():
    desk = Agent(
        "desk",
        instructions="You are the front desk.",
        model=MODEL,
        tools=[forecaster.as_tool("ask_forecaster", "Asks the forecaster.")],
        handoffs=[forecaster],
    )
    print((await Runner.run(desk, "Oslo?", auto_previous_response_id=True)).final_output)


asyncio.run(run_team() if sys.argv[1:] == ["team"] else run_agent(ask))
