import asyncio
import json
import random

from jsonschema import Draft202012Validator
from referencing import Registry

from settings import LIMITS
from tools import TOOLS

TIMEOUTS = (asyncio.TimeoutError, TimeoutError)


def failure(error: str, message: str) -> dict:
    """A failure is a result too, so that the model can correct itself."""
    return {"error": error, "message": message}


async def approve(name: str, arguments: dict) -> bool:
    """Ask your user here. Until you do, a tool that needs approval never runs."""
    return False


class Runner:
    """Runs the calls of one conversation."""

    def __init__(self) -> None:
        self.earlier: dict[str, tuple[dict, int]] = {}

    async def run(self, name: str, arguments) -> dict:
        call = json.dumps([name, arguments], sort_keys=True)
        last, times = self.earlier.get(call, (None, 0))
        if times >= LIMITS["identical_calls"]:
            return failure("repeated-call", "This call keeps giving the same result. Try something else.")
        result = await run_tool(name, arguments)
        self.earlier[call] = (result, times + 1 if result == last else 1)
        return result


async def run_tool(name: str, arguments) -> dict:
    tool = TOOLS.get(name)
    if tool is None:
        return failure("unknown-tool", f"The tools are: {', '.join(TOOLS)}.")
    # With an empty registry, a $ref is never fetched from the network.
    validator = Draft202012Validator(tool["parameters"], registry=Registry())
    issues = [f"{issue.json_path}: {issue.message}" for issue in validator.iter_errors(arguments)]
    if issues:
        return failure("invalid-arguments", "\n".join(issues))
    if tool.get("needs_approval") and not await approve(name, arguments):
        return failure("denied", "The user did not approve this call.")

    timeout_ms = tool.get("timeout_ms", LIMITS["timeout_ms"])
    attempt = 1
    while True:
        try:
            value = await asyncio.wait_for(tool["execute"](arguments), timeout_ms / 1000)
            return {"result": json.loads(json.dumps(value, default=str))}
        except Exception as error:
            # A write that failed may still have happened, so it is never tried again.
            if not tool["safe_to_repeat"] or attempt >= LIMITS["attempts"] or not is_transient(error):
                if not isinstance(error, TIMEOUTS):
                    return failure("tool-error", str(error) or type(error).__name__)
                caution = "" if tool["safe_to_repeat"] else " It may still have taken effect."
                return failure("timeout", f"No answer within {timeout_ms} ms.{caution}")
        await asyncio.sleep(LIMITS["first_wait_ms"] / 1000 * 2 ** (attempt - 1) * random.uniform(1, 1.5))
        attempt += 1


def is_transient(error: Exception) -> bool:
    response = getattr(error, "response", error)
    status = getattr(response, "status_code", None) or getattr(error, "status", None)
    if isinstance(status, int):
        return status in (408, 429) or status >= 500
    return isinstance(error, (*TIMEOUTS, ConnectionError))
