"""From results to text. A view says what to show, as blocks; a renderer says how."""
