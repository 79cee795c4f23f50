"""Descriptions of inputs: their language, and inferring, generating and shrinking by them."""
