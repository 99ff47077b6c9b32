STAMP_KEY = "grounded"
