def size_of(text: bytes) -> tuple[int, int]:
    """Measure an input by its words first, and then by its bytes."""
    return len(text.split()), len(text)
