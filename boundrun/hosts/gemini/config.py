"""Gemini CLI's layers of settings, and the cut that they give."""

import os
import sys

from boundrun.base.settings import BYTES_PER_TOKEN
from boundrun.base.system import system_folder
from boundrun.hosts.client import Client
from boundrun.hosts.gemini import CUT, HOST
from boundrun.hosts.host import Cut
from boundrun.hosts.layers import Layer, json_layer, number_in, strongest

PROJECT_FILE = ".gemini/settings.json"
SYSTEM_FOLDER = system_folder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", r"C:\ProgramData\gemini-cli")


def layers_of(client: Client) -> list[Layer]:
    """The strongest first."""
    system = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or os.path.join(SYSTEM_FOLDER, "settings.json")
    defaults = os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or os.path.join(
        os.path.dirname(system), "system-defaults.json"
    )
    files = [system, os.path.join(client.folder, PROJECT_FILE), HOST.folder("settings.json"), defaults]
    return [*map(json_layer, dict.fromkeys(files))]


def cut_in(client: Client) -> Cut:
    """A limit of 0 or less turns the cut off."""
    layers = layers_of(client)
    if strongest(layers, "experimental", "contextManagement") is True:
        tokens = number_in(layers, "contextManagement", "tools", "distillation", "maxOutputTokens")
        size = None if tokens is None else tokens * BYTES_PER_TOKEN
    else:
        size = number_in(layers, "tools", "truncateToolOutputThreshold")
    return CUT if size is None else CUT.but(size if size > 0 else sys.maxsize)
