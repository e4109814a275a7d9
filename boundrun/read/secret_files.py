"""Which files hold secrets, so that no copy of them is kept."""

import os
import re

from boundrun.base import credentials

_NAME = re.compile(
    r"""(?ix)
    \.env(?:rc|[._-].*)? | .*\.env | \.dev\.vars | [._]netrc | \.(?:npm|yarn|pypi|terraform)rc(?:\.yml)?
    | \.(?:pgpass|htpasswd|my\.cnf|s3cfg|boto|dockercfg|vault[-_].*) | auth\.json | g?shadow | kubeconfig
    | id_(?:rsa|dsa|ecdsa|ed25519).* | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|ovpn)
    | .*\.tf(?:vars|state)(?:\.json|\.backup)?
    | (?:.*[._-])?(?:credentials?|secrets?|passwords?|tokens?|service[_-]?account|api[_-]?keys?)
      (?:(?:[._-].*)?\.(?:json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties|enc))?
    """
)
_FOLDERS = {".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".secrets", "secrets", "gcloud"}
_KEY = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-1")


def holds_secrets(path: str, text: str) -> bool:
    """By its name, by the name that it links to, or by what it holds."""
    for folder, name in map(os.path.split, (os.path.abspath(path), os.path.realpath(path))):
        if _NAME.fullmatch(name) or os.path.basename(folder) in _FOLDERS:
            return True
    return bool(_KEY.search(text) or credentials.spans(text))
