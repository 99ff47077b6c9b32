"""Narrowing: from "a cited file changed" to the paragraphs that the change concerns. These are pure functions.

Narrowing ranks and never clears. A change that it takes for noise is `touched`, and never `fresh`.
"""
