"""Deciding which pages a wiki needs, and showing an agent how the source is laid out."""
