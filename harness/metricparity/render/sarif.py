"""An audit as SARIF 2.1.0, for code scanning."""

import json
from typing import Any
from urllib.parse import quote

from metricparity.audit_record import CALL_STATUSES, Audit, CallRecord, CallStatus, UnreadRecord
from metricparity.render.audit import MEANINGS, Audited
from metricparity.render.markdown import code_block, escaped

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ROOT = "The folder at this position among the audited paths, or the folder of that file."
_LEVELS: dict[CallStatus, str] = {
    "changes": "error",
    "depends": "warning",
    "raises": "error",
    "no-equivalent": "error",
    "unresolved": "note",
    "same": "none",
}


def sarif(record: Audit) -> str:
    audited = Audited(record)
    rules = [
        {
            "id": status,
            "shortDescription": {"text": MEANINGS[status]},
            "defaultConfiguration": {"level": _LEVELS[status]},
        }
        for status in CALL_STATUSES
    ]
    notifications = [
        *({"level": "warning", "message": {"text": _text(text)}} for text in audited.warnings),
        *(
            {
                "level": "warning",
                "message": {"text": _text(f"Not read{_cell(unread)}: {unread.reason}.")},
                "locations": [_location(unread)],
            }
            for unread in record.unread
        ),
    ]
    invocation = {
        "executionSuccessful": record.exit_code() != 3,
        "toolExecutionNotifications": notifications,
    }
    # A base may go without its `uri`, which would be a local path (SARIF 2.1.0, 3.14.14).
    bases = {root: {"description": {"text": _ROOT}} for root in audited.roots if root}
    run = {
        "tool": {
            "driver": {"name": "metricparity", "version": record.metricparity, "rules": rules}
        },
        **({"originalUriBaseIds": bases} if bases else {}),
        "invocations": [invocation],
        # Code scanning makes an alert of every result, so what is the same is left out.
        "results": [_result(audited, one) for one in record.findings if one.status != "same"],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _text(text: str) -> str:
    """In a message, brackets would start a link."""
    return text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")


def _cell(found: CallRecord | UnreadRecord) -> str:
    return f" (cell {found.cell}, line {found.line or 1})" if found.cell else ""


def _result(audited: Audited, finding: CallRecord) -> dict[str, Any]:
    said, code = audited.summary(finding) + _cell(finding), finding.replacement
    lead = f"\n\nOn {finding.by_input[0].input}, this code keeps the number:\n\n" if code else ""
    return {
        "ruleId": finding.status,
        "ruleIndex": CALL_STATUSES.index(finding.status),
        "level": _LEVELS[finding.status],
        "message": {
            "text": _text(said + lead + (code or "")),
            "markdown": escaped(said) + lead + (code_block(code) if code else ""),
        },
        "locations": [_location(finding)],
        "properties": finding.model_dump(include={"library", "api", "cell", "line", "conventions"}),
    }


def _location(found: CallRecord | UnreadRecord) -> dict[str, Any]:
    """A cell's lines are not those of the notebook's file, so its findings stand at line 1."""
    file = {"uri": quote(found.path, safe="/"), **({"uriBaseId": found.root} if found.root else {})}
    region = {"startLine": 1 if found.cell else found.line or 1}
    return {"physicalLocation": {"artifactLocation": file, "region": region}}
