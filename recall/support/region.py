"""Finds how the person's system writes dates."""

import os
import plistlib
import re
import sys
from pathlib import Path
from typing import NamedTuple

# The countries that write the month before the day, wherever they put the year.
_MONTH_FIRST = frozenset("US PR GU AS VI MP UM PH FM MH PW CA CN JP KR TW HU LT MN".split())
# Those that write the day first, and "$" for their own money.
_OWN_DOLLARS = frozenset("AU NZ SG HK MX AR CL CO UY JM TT BB BS FJ".split())


class Region(NamedTuple):
    """What a locale says about a date such as 03/10/2025."""

    is_month_first: bool = False
    has_own_dollars: bool = False


def region() -> Region | None:
    """None if no country is set, as under cron. A locale for times overrides the system's."""
    name = os.environ.get("LC_ALL") or os.environ.get("LC_TIME", "")
    return _of_locale(name) or _of_system() or _of_locale(os.environ.get("LANG", ""))


def _of_locale(name: str) -> Region | None:
    """From a name such as en_GB.UTF-8, zh-Hans-CN, or macOS's en_US@rg=gbzzzz."""
    found = re.search(r"rg=([a-z]{2})", name) or re.search(r"[_-]([A-Z]{2})(?![A-Za-z])", name)
    if not found:
        return None
    country = found[1].upper()
    return Region(country in _MONTH_FIRST, country in _OWN_DOLLARS)


def _of_system() -> Region | None:
    try:
        if sys.platform == "win32":
            import winreg

            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Control Panel\International") as key:
                pattern = winreg.QueryValueEx(key, "sShortDate")[0]
                has_dollars = "$" in winreg.QueryValueEx(key, "sCurrency")[0]
            is_month_first = pattern.find("M") < pattern.find("d")
            return Region(is_month_first, has_dollars and not is_month_first)
        if sys.platform == "darwin":
            saved = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return _of_locale(plistlib.loads(saved.read_bytes()).get("AppleLocale", ""))
    except (OSError, ValueError):
        pass
    return None
