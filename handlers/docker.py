"""Docker, and Podman and Buildah, which print the same: BuildKit and classic builds, pull, compose and ps."""

from boundrun.summary.rules import Block, Handler, any_of

_STEP = r"(?:\[\d+/\d+\] )?(?:Step \d+/\d+ :|STEP \d+(?:/\d+)?:) "
_LAYER = (
    r" ?[0-9a-f]{12}:? (?:Pulling fs|Waiting|Downloading|Verifying|Download complete|Extracting"
    r"|Pull complete|Already|Pushed|Pushing|Preparing|Layer already)"
)
_OBJECT = r" ?(?:[✔⠿] )?(?:Network|Container|Volume|Image) \S+ +"

HANDLER = Handler(
    "docker",
    "runner",
    signature=any_of(
        r"#\d+ \[internal\] load", _STEP, _LAYER, r"Attaching to \S", _OBJECT + r"\w", r"CONTAINER ID +IMAGE"
    ),
    label=any_of(r"(?P<stream>#\d+) \d+\.\d+(?: |$)", r"(?P<stream2>[\w.-]+[-_]\d+) +\|(?: |$)"),
    totals=any_of(
        r"Successfully (?:tagged|built) [^\s]+$|#\d+ (?:naming to|writing image|pushing manifest for) .* done$",
        r"Status: (?:Downloaded|Image is up)|\S+: digest: sha256:",
    ),
    keep=any_of(
        _OBJECT + r"(?:Error|Unhealthy|Exited)",
        r"Digest: sha256:| \d+ warnings? found| - [A-Z]\w+: .*\(line \d+\)$|CONTAINER ID +IMAGE",
        r"[0-9a-f]{12}  .*  (?:Exited \((?!0)|Restarting|Dead|Up .{0,40}\(unhealthy\))",
    ),
    noise=any_of(
        r"#\d+ (?!ERROR|WARN)(?:\[|[A-Za-z.])",
        _STEP,
        _LAYER,
        _OBJECT + r"[A-Z]\w+(?: +[\d.]+s)?$",
        r" ?-{2,3}> |Removing intermediate container|Sending build context|\S+: Pulling from |Attaching to |COMMIT\b",
        r"Getting image source|Copying (?:blob|config)|Writing manifest|Storing signatures|[0-9a-f]{64}$",
    ),
    step=any_of(r"(?P<name>#\d+) \[", _STEP),
    failed=any_of(
        r"(?P<name>#\d+) ERROR\b",
        r"The command '.*' returned a non-zero code|(?:Error: |error )building at STEP",
        r"[\w.-]+[-_]\d+ exited with code [1-9]",
    ),
    blocks=[
        Block(r"------$", then=r" > \[", severity="noise", last=r"------$"),
        Block(
            r"(?P<file>(?>\S*?(?:Dockerfile|Containerfile))\S*):(?P<line>\d+)$",
            then=r"-{10,}$",
            last=r"-{10,}$",
            headline=r" +\d+ \| >>>",
        ),
        Block(r"ERROR: (?:target \S+: )?failed to (?:solve|build): (?P<message>.*)"),
    ],
)
