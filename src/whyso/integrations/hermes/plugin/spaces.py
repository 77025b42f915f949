"""In an installed plugin, this file is a copy of whyso/hosts/hermes_spaces.py."""

from whyso.hosts.hermes_spaces import Audience, audience_of, is_shared, profile_in

__all__ = ["Audience", "audience_of", "is_shared", "profile_in"]
