import pytest
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from classifiers.labelling import Encoder
from hotline.accounts.roles import OPERATOR
from hotline.accounts.tokens import issue_token
from hotline.installation import start_hotline
from hotline.intake import floods
from hotline.jobs.folder import embedded_folder
from hotline.vault.digests import derived_secret
from tests.factories import make_user

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "hotline" in item.fixturenames:
            item.add_marker("database")
        # A worker takes a whole file, but all browser tests, so that their server starts once.
        in_browser = item.path.parent.name == "browser"
        item.add_marker(pytest.mark.xdist_group("browser" if in_browser else item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def downloaded_encoder():
    """`serve` fetches it for users. Without this, a test would depend on which ran before it."""
    Encoder().prepare()


@pytest.fixture
def hotline(db, settings, tmp_path_factory):
    """A new, empty hotline: the real database, keys and folders. Jobs wait for `run_jobs`."""
    embedded_folder().mkdir(exist_ok=True)
    settings.HOME = tmp_path_factory.mktemp("home")
    start_hotline()
    yield
    derived_secret.cache_clear()
    floods.counts.reset()


@pytest.fixture
def analyst(hotline):
    return make_user("analyst")


@pytest.fixture
def expert(hotline):
    return make_user("expert")


@pytest.fixture
def admin(hotline):
    return make_user("admin")


@pytest.fixture
def researcher(hotline):
    return make_user("researcher")


@pytest.fixture
def partner(hotline):
    return make_user("intake")


@pytest.fixture
def pages_as(hotline):
    """`pages_as(user)` is a client that is signed in."""

    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api_as(hotline):
    """`api_as(user)` is a client with that account's token, which sends JSON."""

    def with_token(user):
        client = APIClient()
        client.default_format = "json"
        client.credentials(HTTP_AUTHORIZATION=f"Token {issue_token(user, by=OPERATOR)}")
        return client

    return with_token
