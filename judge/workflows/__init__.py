"""The jobs that users ask for. Each composes the layers below, and neither prints nor exits."""
