"""The three model APIs, as far as the mock needs them: what a request holds, and a reply as streamed events."""

import json

from clients.mock_model import Call, strings_in


def _text(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


class Messages:
    """Anthropic's, for Claude Code and opencode."""

    def __init__(self, summary_cue):
        self.summary_cue = summary_cue

    def generates(self, path):
        return path.partition("?")[0].endswith("/messages")

    def asks_for_summary(self, request):
        spoken = [one for one in request["messages"] if one["role"] != "system"]  # a reminder may come last
        return any(self.summary_cue in text for text in strings_in(spoken[-1]))

    def is_side_request(self, request):
        return not request.get("tools")

    def result(self, request, call_id):
        for message in request["messages"]:
            for block in message["content"] if isinstance(message["content"], list) else ():
                if block.get("tool_use_id") == f"toolu_{call_id}":
                    return _text(block.get("content", ""))
        return None

    def events(self, request, reply):
        if isinstance(reply.content, Call):
            block = {"type": "tool_use", "id": f"toolu_{reply.id}", "name": reply.content.tool, "input": {}}
            delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.content.input)}, "tool_use"
        else:
            block = {"type": "text", "text": ""}
            delta, stop = {"type": "text_delta", "text": reply.content}, "end_turn"
        message = {"id": f"msg_{reply.id}", "type": "message", "role": "assistant", "model": request["model"]}
        usage = {"input_tokens": reply.prompt_tokens, "output_tokens": 1}
        return [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 5}},
            {"type": "message_stop"},
        ]


class Responses:
    """OpenAI's, for Codex."""

    def generates(self, path):
        return path.endswith("/responses")

    def asks_for_summary(self, request):
        turn = json.loads(request.get("client_metadata", {}).get("x-codex-turn-metadata", "{}"))
        return turn.get("request_kind") == "compaction"

    def is_side_request(self, request):
        return False

    def result(self, request, call_id):
        for item in request["input"]:
            if item.get("call_id") == f"call_{call_id}" and "output" in item:
                return _text(item["output"])
        return None

    def events(self, request, reply):
        content = reply.content
        if not isinstance(content, Call):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": content}]}
        else:
            item = {"call_id": f"call_{reply.id}", "name": content.tool}
            if content.namespace:
                item["namespace"] = content.namespace
            if isinstance(content.input, str):
                item |= {"type": "custom_tool_call", "input": content.input}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(content.input)}
        usage = {"input_tokens": reply.prompt_tokens, "output_tokens": 5, "total_tokens": reply.prompt_tokens + 5}
        return [
            {"type": "response.created", "response": {"id": f"resp_{reply.id}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{reply.id}", "usage": usage}},
        ]


class GenerateContent:
    """Google's, for Gemini CLI."""

    def generates(self, path):
        return ":streamGenerateContent" in path

    def asks_for_summary(self, request):
        return False

    def is_side_request(self, request):
        return not request.get("tools")

    def result(self, request, call_id):
        # The script makes one call at a time, so the newest response is that call's.
        parts = [part for content in request["contents"] for part in content["parts"] if "functionResponse" in part]
        return "\n".join(strings_in(parts[-1]["functionResponse"]["response"])) if parts else None

    def events(self, request, reply):
        if isinstance(reply.content, Call):
            part = {"functionCall": {"name": reply.content.tool, "args": reply.content.input}}
        else:
            part = {"text": reply.content}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
