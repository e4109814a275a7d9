"""Codex's layers of settings, and the cut that they give."""

import os

from boundrun.base.project import folders_up, main_tree_of
from boundrun.base.settings import BYTES_PER_TOKEN
from boundrun.base.system import system_folder
from boundrun.hosts.client import Client
from boundrun.hosts.codex import CUT, HOST
from boundrun.hosts.host import Cut
from boundrun.hosts.layers import Layer, number_in, strongest, toml_layer

SYSTEM_FOLDER = system_folder("/etc/codex", "/etc/codex", r"C:\ProgramData\OpenAI\Codex")


def start_of(client: Client) -> Client:
    """It does not move into the folder that `--cd` names."""
    moved = client.option("-C", "--cd")
    return Client(os.path.realpath(client.path(moved[-1])), client.arguments) if moved else client


def is_trusted(client: Client) -> bool:
    """The nearest entry decides. A linked work tree has the trust of the main one."""
    layers = [*_flags(client), *_users(client)]
    places = (client.folder, client.project, main_tree_of(client.project))
    levels = (strongest(layers, "projects", place, "trust_level") for place in places)
    return bool(next(filter(None, levels), None) == "trusted")


def project_folders(client: Client) -> list[str]:
    """The `.codex` folders that count, the strongest first."""
    folders = [os.path.join(folder, ".codex") for folder in folders_up(client.folder, client.project)]
    return [folder for folder in folders if folder != HOST.folder()] if is_trusted(client) else []


def cut_in(client: Client) -> Cut:
    """A higher limit changes nothing unless the model asks for more in the call, which a command cannot see."""
    client = start_of(client)
    layers = [
        toml_layer(os.path.join(SYSTEM_FOLDER, "managed_config.toml")),
        *_flags(client),
        *(toml_layer(os.path.join(folder, "config.toml")) for folder in project_folders(client)),
        *_users(client),
    ]
    tokens = number_in(layers, "tool_output_token_limit")
    return CUT if tokens is None else Cut(min(CUT.size, max(tokens * BYTES_PER_TOKEN, 1)))


def _flags(client: Client) -> list[Layer]:
    return [toml_layer("--config", given) for given in reversed(client.option("-c", "--config"))]


def _users(client: Client) -> list[Layer]:
    profiles = [HOST.folder(f"{name}.config.toml") for name in client.option("-p", "--profile")[-1:]]
    return [*map(toml_layer, [*profiles, HOST.folder("config.toml"), os.path.join(SYSTEM_FOLDER, "config.toml")])]
