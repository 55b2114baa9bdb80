"""The models that SAND and PinagéDD bring."""

from moadrift.stats import on_first_use

__getattr__ = on_first_use(__name__)
