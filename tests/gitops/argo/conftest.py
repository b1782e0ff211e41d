from tests.sources.conftest import home, new_site, only_loopback, site

__all__ = ["home", "new_site", "only_loopback", "site"]
