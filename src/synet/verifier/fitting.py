from synet.verifier.boosted.boosting import calibrate, make_examples

__all__ = ["calibrate", "make_examples"]
