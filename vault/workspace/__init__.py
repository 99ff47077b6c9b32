"""An opened vault: where it is, its settings, its pages and its source."""
