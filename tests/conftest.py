from threadpoolctl import threadpool_limits


def pytest_collection_finish(session):
    """The tests' matrices are so small that more BLAS threads only slow them."""
    threadpool_limits(1)
