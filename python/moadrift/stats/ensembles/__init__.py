"""The models that SAND and PinagéDD bring."""
