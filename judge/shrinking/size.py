def size_of(text: bytes) -> tuple[int, int]:
    """Fewer words first, and then fewer bytes."""
    return len(text.split()), len(text)
