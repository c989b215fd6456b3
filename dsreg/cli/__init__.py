"""The dsreg command."""
