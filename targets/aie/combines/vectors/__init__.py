"""The combines on vectors, by the pass that runs them."""

BEFORE_LEGALIZER = [
    f"{__name__}.{topic}"
    for topic in ("padding:ROUND_TRIPS", "padding", "splats", "shuffles", "lanes", "operations", "casts", "loops")
]
AFTER_LEGALIZER = [f"{__name__}.{topic}" for topic in ("padding:ROUND_TRIPS", "leftovers")]
