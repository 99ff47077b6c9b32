import json

import pytest

from vault.agent.adapters.claude import stream_events
from vault.agent.adapters.codex import Codex
from vault.agent.credentials import without_secrets


@pytest.mark.parametrize(
    ("status", "message", "trouble"),
    [
        (400, "Credit balance is too low", "out-of-credit"),
        (400, "API Error: 400 You have reached your specified API usage limits.", "out-of-credit"),
        (402, "API Error: 402", "out-of-credit"),
        (429, "You've hit your limit · resets 3pm", "usage-limit"),
        (429, "Quota exceeded for online_prediction_requests_per_base_model", "usage-limit"),
        (401, "Not logged in · Please run /login", "logged-out"),
        (400, "API Error: 400 This organization has been disabled.", "logged-out"),
        (None, "API Error: Could not load credentials from any providers", "logged-out"),
        (404, "There's an issue with the selected model (opsu).", "unknown-model"),
        (400, "API Error: 400 The provided model identifier is invalid.", "unknown-model"),
        (400, "Claude Opus is not available with the Claude Pro plan. Run /logout and /login", "unknown-model"),
        (529, "API Error: 529 Overloaded.", "outage"),
        (None, "API Error: Self-signed certificate detected", "outage"),
        (400, "API Error: 400 messages.1: content is empty", None),
    ],
)
def test_claudes_errors_are_told_apart(status, message, trouble):
    result = {"type": "result", "is_error": True, "terminal_reason": "api_error", "api_error_status": status}
    [event] = stream_events({**result, "result": message})
    assert event.trouble == trouble


@pytest.mark.parametrize(
    ("message", "trouble"),
    [
        ("Your workspace is out of credits. Add credits to continue.", "out-of-credit"),
        ("You hit your spend cap set in your workspace.", "out-of-credit"),
        ("To use Codex with your ChatGPT plan, upgrade to Plus.", "out-of-credit"),
        ("Quota exceeded. Check your plan and billing details.", "out-of-credit"),
        ("You’ve hit your usage limit. Upgrade to Plus to continue using Codex.", "usage-limit"),
        ("exceeded retry limit, last status: 429 Too Many Requests", "usage-limit"),
        ("unexpected status 401 Unauthorized: bad key", "logged-out"),
        ("Your access token could not be refreshed. Please log out and sign in again.", "logged-out"),
        ("The model `x` does not exist or you do not have access to it.", "unknown-model"),
        ("The 'x' model is not supported when using Codex with a ChatGPT account.", "unknown-model"),
        ("Selected model is at capacity. Please try a different model.", "outage"),
        ("unexpected status 503 Service Unavailable", "outage"),
        ("Connection failed: error sending request", "outage"),
        ("Codex ran out of room in the model's context window.", None),
        ("The prompt is 404 tokens too long.", None),
    ],
)
def test_codexs_errors_are_told_apart(message, trouble):
    [event] = Codex.events(None, json.dumps({"type": "turn.failed", "error": {"message": message}}))
    assert event.trouble == trouble


def test_credentials_are_hidden_in_an_error():
    text = f"dummy-key, ghp_{'a1B2c3' * 6} at https://me:pw@gateway.example/?api-key=x&page=2"
    assert (
        without_secrets(text, ["dummy-key"])
        == "[hidden], [hidden] at https://[hidden]@gateway.example/?[hidden]&page=2"
    )
