"""What definitions state, for checking prose against: values, defaults, parameters and base types.

All is read from scanned text, so one reading serves every language, and parsed and guessed definitions alike.
"""
