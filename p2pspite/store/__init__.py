"""The data folder: identity, records, the secrets of unfinished matches, and who has been met before."""
