import pytest

from tests.llm.loopback import Loopback


@pytest.fixture(autouse=True)
def no_hosted_api(request, monkeypatch):
    """No real key is in reach, and a policy that is given no address still gets a loopback one."""
    if request.node.get_closest_marker("real_model"):
        yield
        return
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with Loopback() as fallback:
        monkeypatch.setenv("OPENAI_BASE_URL", fallback.url)
        yield
    assert not fallback.calls, "a test should pass its own server's base URL"


@pytest.fixture
def server():
    with Loopback() as running:
        yield running
