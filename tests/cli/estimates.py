import numpy as np


def assert_mean(pixels, expected, bias=2e-4):
    """Holds pixels that all estimate the colour `expected` to it, within the relative `bias` and their own noise.

    Pixels are independent, so their spread gives the standard error of their mean, and 4.5 of those are exceeded by
    chance once in some 30,000 tries. The error must itself be small, or noise would excuse anything.
    """
    samples = np.reshape(pixels, (-1, 3))
    mean, error = samples.mean(0), samples.std(0, ddof=1) / np.sqrt(len(samples))
    expected = np.broadcast_to(expected, 3)
    assert (abs(mean - expected) <= 4.5 * error + bias * expected).all(), f"{mean} +- {error} is not {expected}"
    assert (error <= 0.004 * expected).all(), f"{mean} +- {error} is too noisy to tell"
