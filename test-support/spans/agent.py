"""An agent whose OpenAI client is instrumented by OpenInference. Each request is a trace of its own."""

import json

from openai import OpenAI
from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
OpenAIInstrumentor().instrument(tracer_provider=provider)

parameters = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
tools = [{"type": "function", "function": {"name": "get_tide", "parameters": parameters}}]
messages = [{"role": "user", "content": "When is high water at Hull?"}]
client = OpenAI()
while True:
    with client.chat.completions.stream(model="mock", messages=messages, tools=tools) as stream:
        reply = stream.get_final_completion().choices[0].message
    if not reply.tool_calls:
        break
    messages.append(reply.model_dump(exclude_none=True))
    for call in reply.tool_calls:
        result = "06:10" if "port" in json.loads(call.function.arguments) else "Error: no port"
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
provider.shutdown()
