"""Kilo's cut."""

from boundrun.hosts.client import Client
from boundrun.hosts.host import Cut
from boundrun.hosts.kilo import HOST
from boundrun.hosts.opencode import config


def cut_in(client: Client) -> Cut:
    return config.cut_in(client, HOST)
