"""The hash function. Ids, keys and the lock depend on it, so it must never change."""

from hashlib import sha256


def compute_digest(*pieces: str | bytes) -> str:
    """Return a hash of `pieces`, as 32 hex digits."""
    hasher = sha256()
    for piece in pieces:
        hasher.update(piece.encode("utf-8", "surrogatepass") if isinstance(piece, str) else piece)
        hasher.update(b"\0")
    return hasher.hexdigest()[:32]
