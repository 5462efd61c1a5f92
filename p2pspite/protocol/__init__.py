"""Entries, their encoding, the signed chain, the referee, a seat's secret half and the audit. See protocol.md."""
