"""The answer to an event. None rewrites a command or grants anything, and each imports only what it uses."""

from __future__ import annotations

from boundrun.hosts.events import FileRead, Finished, Prompted, Proposed, Starting, ToolAnswered, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.base.settings import Settings
    from boundrun.hook.behind import Unwrap
    from boundrun.hosts.events import Event
    from boundrun.hosts.host import Host
    from boundrun.hosts.payload import Payload


def reply_to(host: Host, payload: Payload, unwrap: Unwrap) -> dict[str, object] | None:
    event: Event | None = host.module("hooks").event_in(payload)
    if event is None:
        return None
    call = event.call if isinstance(event, Starting) else event
    # No setting turns the guard off, since a cloned project's could.
    objection = _objection_to(call, unwrap) if isinstance(call, Proposed) else None
    if isinstance(event, Finished):  # it has the settings of its own folder
        from boundrun.wrap.automatic import summary_of_finished

        text = summary_of_finished(host.name, event)
    else:
        settings = payload.settings()
        text = _text_for(host, event, settings) if settings.routes_act else None
    return event.reply(text) if text else objection


def _objection_to(call: Proposed, unwrap: Unwrap) -> dict[str, object] | None:
    words = "".join(char if char.isalnum() else " " for char in call.command).split() if "br" in call.command else ()
    if "boundrun" not in call.command and "br" not in words:
        return None
    from boundrun.hook.guard import objection_to

    return objection_to(call, unwrap)


def _text_for(host: Host, event: Event, settings: Settings) -> str | None:
    if isinstance(event, Turn):
        from boundrun.brief.turns import at_turn

        return at_turn(host.name, event, settings)
    if isinstance(event, Prompted):
        from boundrun.statusline.prompt import sentence

        return sentence(host, event.gauge, settings)
    if isinstance(event, FileRead) and settings.replace_rereads and settings.reread:
        from boundrun.read.rereads import in_place_of

        return in_place_of(event, settings)
    if isinstance(event, ToolAnswered) and settings.replace_results:
        from boundrun.wrap.replacing import summary_of_result

        return summary_of_result(host.name, event, settings)
    if isinstance(event, Starting):
        from boundrun.statusline.gauge import remember_window
        from boundrun.store import background

        background.mark(event.conversation, event.call.command, event.in_background)
        if settings.nudge:
            remember_window(event.gauge, settings)
    return None
