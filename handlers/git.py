"""git: status, diff, show, log, merge, rebase and push."""

from boundrun.summary.rules import Block, Handler, any_of

_COMMIT = r"commit [0-9a-f]{7,64}\b"
_GENERATED = any_of(
    r".*(?:\.lock|-lock\.\w+|\.lockb|/go\.sum|shrinkwrap\.json|\.snap|\.min\.\w+|\.map|\.svg|\.pb\.go|_pb2\.py|\.golden)\"?$",
    r".*/(?:__snapshots__|snapshots?|vendor|node_modules|dist|generated|testdata|fixtures)/",
)
_LESSER = any_of(
    r"(?i:.*(?:change(?:s|log)|history|news|authors|contributors|readme|licen[cs]e|pkg-info)[\w.-]{0,80}|.*\.(?:md|rst|txt|po))\"?$",
    r".*/(?:docs?|examples?|tests?|testing|specs?|__tests__|benches|\.\w+)/|.*(?:[._-](?:test|spec)s?|Tests?)\.\w+\"?$",
    r".*/(?:test_[^/]*|\.[^/]*|[^/]*\.(?:cfg|ini|ya?ml))$",
)
# A changed line that is blank, a comment or an import.
_REMARK = r"[-+]\s*(?:$|#(?:\s|$)|//|/?\*|--\s|[\"']{3}|\.\. |import |from \S+ import |use |using )"
_HINT = r"  \(|hint: "

HANDLER = Handler(
    "git",
    "content",
    signature=any_of(
        r"diff --git |" + _COMMIT + r"(?: \(.*\))?$",
        r"On branch \S|HEAD detached |(?:interactive )?rebase in progress",
        r"CONFLICT \(|Auto-merging \S| ! \[(?:remote )?rejected\]|To (?=\S+$)\S+(?:\.git|:\S+)$",
    ),
    command=r"git (?:-[cC] \S+ |--\S+ )*(?:diff|show|log|status|blame|grep|ls-files|branch|tag|reflog|stash show)\b",
    totals=any_of(
        r" \d+ files? changed",
        r"Automatic merge failed|Successfully rebased|Merge made by|Everything up-to-date",
        r"nothing (?:added )?to commit|no changes added to commit",
    ),
    keep=any_of(
        r"On branch |HEAD detached |(?:interactive )?rebase in progress|Your branch "
        r"|You (?:have unmerged|are currently)",
        r"To (?=\S+$)\S+(?:\.git|:\S+)$| [ *+-] +(?:\[[a-z ]+\]|[0-9a-f]+\.\.+[0-9a-f]+) +\S+ -> ",
        r"hint: .*(?:--continue|--abort|Updates were rejected)|\[\S+ (?:\(root-commit\) )?[0-9a-f]{7,}\] ",
        r"Updating [0-9a-f]+\.\.|Fast-forward$|## \S+(?:\.\.\.\S+.*)?$",
    ),
    noise=any_of(
        r"Auto-merging |Rebasing \(|hint:|  \((?:use|fix|commit or) ",
        r"(?:remote: )?(?:Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects"
        r"|(?:remote: )?Resolving deltas",
        r"Delta compression|(?:remote: )?Total \d+ \(delta|remote:$",
    ),
    blocks=[
        Block(
            r"diff --(?:git \"?\w/.* \"?\w/|cc )(?P<name>.+?)\"?$",
            severity="content",
            body=(
                r"[-+ @\\]|index |(?:new|deleted) file |(?:old|new) mode |(?:dis)?similarity |(?:rename|copy) "
                r"|Binary "
            ),
            detail=r"(?:new|deleted) file |new mode |rename from |Binary ",
            minor=_REMARK,
            secondary=_GENERATED,
            lesser=_LESSER,
            part="@@",
            under=_COMMIT,
        ),
        Block(
            r"commit (?P<name>[0-9a-f]{7})[0-9a-f]*\b",
            severity="content",
            body=r" |\w+: ",
            headline=r"    \S",
            detail=r" +\S",
        ),
        Block(r"Unmerged paths:", severity="content", body=r"\t|  \(", minor=_HINT, detail=r"\t"),
        Block(
            r"Changes (?:to be committed|not staged for commit):|Untracked files:",
            severity="content",
            body=r"\t|  \(",
            minor=_HINT,
        ),
        Block(r"(?P<message>CONFLICT \([\w/ ]+\)): (?:Merge conflict in )?(?P<name>\S+)"),
        Block(r"(?P<message>UU|AA|DD|[AD]U|U[AD]) (?P<name>\S+)$"),
        Block(r" ! \[(?:remote )?rejected\] +(?P<name>\S+) -> \S+ (?P<message>.*)"),
    ],
)
