"""ICPC and Kattis problem packages, in the legacy, 2023-07-draft and 2025-09 formats."""
