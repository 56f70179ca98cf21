"""What to tell the person about an app and its entries."""

from phonedock_bridge.api.views import Advice, PhoneView
from phonedock_installers.clients import Client
from phonedock_installers.config import Config


def next_step(client: Client) -> Advice:
    app = {"app": client.name}
    match client.afterwards:
        case "quit":
            return Advice("Quit {app} fully, from its tray or menu bar icon too, and open it again.", "", app)
        case "restart":
            return Advice("Close {app} and start it again.", "", app)
        case "refresh":
            return Advice("Press Refresh in the MCP settings of {app}, or start it again.", "", app)
        case "nothing":
            return Advice("{app} should notice by itself. If it does not, start it again.", "", app)


def file_notes(config: Config) -> list[Advice]:
    values = {"app": config.client.name, "path": str(config.path), "key": config.client.container}
    notes = []
    if config.has_harmful_bom:
        notes.append(
            Advice("The invisible mark (BOM) that {app} cannot read comes off {path}.", "", values, "bom")
        )
    if config.repeats_container:
        notes.append(
            Advice(
                "{path} has “{key}” more than once, and {app} ignores all but the last.",
                "Move the servers that you want into the last one.",
                values,
                "repeated_container",
            )
        )
    return notes


def saved(phone: PhoneView) -> Advice:
    if phone.tool_count:
        return Advice(
            "The phone is saved as {name}, with its token in the keyring.", "", {"name": phone.name}, "saved"
        )
    return Advice(
        "The phone is saved as {name}, with its token in the keyring, but it could not be checked yet.",
        "Test the connection once the phone is on.",
        {"name": phone.name},
        "saved",
    )


def token_left(path: str) -> Advice:
    return Advice(
        "The phone's token is still written elsewhere in {path}, perhaps in a comment.",
        "Open the file and delete it there.",
        {"path": path},
        "token_left",
    )


def still_running(client: Client) -> Advice:
    return Advice(
        "{app} is running, and may undo this change.",
        "Quit it fully now, then check here that the change is still there.",
        {"app": client.name},
        "running",
    )


def vanished(client: Client, name: str) -> Advice:
    return Advice(
        "The entry “{name}” has disappeared from {app}.",
        "Quit {app} and repair the entry, or remove it if that was you.",
        {"app": client.name, "name": name},
        "vanished",
    )


def program_moved(client: Client, name: str) -> Advice:
    return Advice(
        "The entry “{name}” in {app} points at a copy of Phonedock that is no longer there.",
        "Repair the entry.",
        {"app": client.name, "name": name},
        "program_moved",
    )


def phone_forgotten(client: Client, name: str) -> Advice:
    return Advice(
        "The entry “{name}” in {app} is for a phone that is no longer saved.",
        "Repair it to take the entry out.",
        {"app": client.name, "name": name},
        "phone_forgotten",
    )


def harmful_bom(client: Client) -> Advice:
    return Advice(
        "The settings file of {app} starts with an invisible mark (BOM) that it cannot read.",
        "Repair the entry.",
        {"app": client.name},
        "bom",
    )
