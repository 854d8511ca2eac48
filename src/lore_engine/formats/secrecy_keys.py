"""The keys that give a claim an audience: the reverse of `terms.read_secret`."""

from typing import Any

from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant, Secret


def secrecy_keys(audience: Audience, is_belief: bool = False) -> dict[str, Any]:
    """Whatever templates have imposed and reveals have opened is spelled out too."""
    secrets = sorted(
        audience, key=lambda secret: (not secret, any(one.tier for one in secret), sorted(secret))
    )
    keys: dict[str, Any] = {}
    if is_belief:  # The believers are stored as one more secret, which a reveal to the public takes away.
        believers = secrets.pop(0) if secrets and secrets[0] else [Grant(tier=PUBLIC_TIER)]
        keys["believed_by"] = [_spelled_knower(grant) for grant in sorted(believers)]
    if secrets:
        spelled = list(map(_spelled, secrets))
        keys["secret"] = {"all": spelled} if len(spelled) > 1 else spelled[0]
    return keys


def _spelled(secret: Secret) -> Any:
    match sorted(secret):
        case []:
            return True
        case [Grant(who, tier, since)] if tier:
            return _filled(of=who, tier=tier, since=since)
        case grants:
            return {"known_by": list(map(_spelled_knower, grants))}


def _spelled_knower(grant: Grant) -> Any:
    return _filled(**grant._asdict()) if grant.tier or grant.since else grant.who


def _filled(**keys: str) -> dict[str, str]:
    return {key: text for key, text in keys.items() if text}
