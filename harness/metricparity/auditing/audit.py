"""An audit from end to end: the calls that a scan found, through the pipeline, into a record."""

from collections import Counter, defaultdict

from metricparity import __version__
from metricparity.audit_record import Audit, CallRecord
from metricparity.auditing.judge import Evidence, Judge, finding_at
from metricparity.auditing.request import Request
from metricparity.auditing.scanning import Scan
from metricparity.auditing.scanning.sighting import Sighting
from metricparity.record import Environment
from metricparity.running.session import Options, open_session


def audit(scan: Scan, request: Request, options: Options) -> Audit:
    findings: list[CallRecord] = []
    moving: dict[str, list[Sighting]] = defaultdict(list)
    left_out: Counter[str] = Counter()
    for sighting in scan.sightings:
        if sighting.library not in request.sources:
            left_out[sighting.library] += 1
        elif sighting.unresolved:
            findings.append(finding_at(sighting, status="unresolved", reason=sighting.unresolved))
        elif request.stays(sighting.library) and sighting.forerunner:
            findings.append(finding_at(sighting, status="unresolved", reason=sighting.forerunner))
        elif request.stays(sighting.library):
            reason = (
                f"it is taken to run in {request.target.title} already. For an upgrade, name "
                "the present release with --from"
            )
            findings.append(finding_at(sighting, status="same", reason=reason))
        else:
            moving[sighting.library].append(sighting)
    evidence, environments, target_id = Evidence(), list[Environment](), request.target.id
    if moving:
        specs = [*(request.sources[library] for library in moving), request.target]
        with open_session(specs, options) as session:
            session.start()
            *sources, target = session.libraries
            for source, sightings in zip(sources, moving.values(), strict=True):
                findings += Judge(request, source, target, evidence).findings(session, sightings)
            environments, target_id = [one.record() for one in session.libraries], target.id
    return Audit(
        metricparity=__version__,
        target=target_id,
        files=scan.files,
        folders=scan.folders,
        unread=scan.unread,
        left_out=left_out,
        sha256=dict(data.hashes) if (data := request.data or request.text) else {},
        findings=sorted(_told_apart(_distinct(findings)), key=_place),
        environments=environments,
        **vars(evidence),
    )


def _place(finding: CallRecord) -> tuple[str, str, int, int, int]:
    return finding.root or "", finding.path, finding.cell or 0, finding.line, finding.column


def _told_apart(findings: list[CallRecord]) -> list[CallRecord]:
    calls = Counter(spot for spot, _ in {((_place(f), f.api), f.call) for f in findings})
    return [f.model_copy(update={"one_of_several": calls[_place(f), f.api] > 1}) for f in findings]


def _distinct(findings: list[CallRecord]) -> list[CallRecord]:
    """Sets of arguments that differ in nothing that matters give one finding."""

    def key(f: CallRecord) -> object:
        return _place(f), f.api, f.reason, *(o.case for o in f.by_input[:1])

    return list({key(finding): finding for finding in findings}.values())
