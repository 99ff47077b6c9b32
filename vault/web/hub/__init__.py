"""The reader on a hub: who may read, the site of each revision, and the history of its pages."""
