"""`vault check`: the claims that pages make about the code, and which of them the code disproves.

A page is read into claims (`prose/`). Each kind of claim (`kinds/`) first asks whether the code as it is bears a claim
out (`code/`). Only for the few that it does not is history read: the *witness* is the code as it was when the claim was
written. `checker.py` puts these steps together.
"""
