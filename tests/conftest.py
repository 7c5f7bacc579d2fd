import gc

from showthat.engine.garbage import THRESHOLDS

gc.set_threshold(*THRESHOLDS)  # as the command does
