"""The model answers. The stubs in exercises/ are generated from these files."""
